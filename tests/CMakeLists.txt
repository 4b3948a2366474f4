find_package(GTest REQUIRED)
include(GoogleTest)

add_library(test_support STATIC support/support.cpp)
target_include_directories(test_support PUBLIC support)
target_compile_definitions(test_support PRIVATE
  CRASHREEL_SOURCE_DIR="${PROJECT_SOURCE_DIR}" CRASHREEL_PROGRAM="$<TARGET_FILE:command>")
target_link_libraries(test_support PUBLIC
  crashreel_private fmt::fmt TBB::tbb nlohmann_json::nlohmann_json PNG::PNG PkgConfig::highway
  GTest::gmock)

# Each folder that holds *_test.cpp files is one program: scenes/terrain gives test_scenes_terrain.
file(GLOB_RECURSE test_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
list(TRANSFORM test_files REPLACE "/[^/]*$" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  string(REPLACE "/" "_" program test_${folder})
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${program} ${sources})
  target_link_libraries(${program} PRIVATE test_support GTest::gtest_main)
  # Tests spend their time in the library, and optimising them only slows the build.
  target_compile_options(${program} PRIVATE -O0)
  add_dependencies(${program} command)
  group_by_folder(${program})
  if(NOT first_program)
    set(first_program ${program})
    precompile_headers(${program} <gmock/gmock.h> <nlohmann/json.hpp>)
  elseif(CRASHREEL_PRECOMPILE)
    target_precompile_headers(${program} REUSE_FROM ${first_program})
  endif()
  gtest_discover_tests(${program} DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300)
endforeach()
add_dependencies(test_manual crashreel manual) # It installs them.

if(CRASHREEL_PYTHON)
  add_test(NAME Python COMMAND ${Python_EXECUTABLE} -B -m pytest -q -p no:cacheprovider
    ${CMAKE_CURRENT_SOURCE_DIR}/python)
  set_tests_properties(Python PROPERTIES TIMEOUT 300
    ENVIRONMENT "PYTHONPATH=${python_path};CRASHREEL_PROGRAM=$<TARGET_FILE:command>")
  add_dependencies(test_manual python_module)
endif()

file(GLOB benchmark_files CONFIGURE_DEPENDS benchmarks/*_benchmark.cpp)
find_package(benchmark REQUIRED)
add_executable(benchmarks EXCLUDE_FROM_ALL ${benchmark_files})
target_link_libraries(benchmarks PRIVATE benchmark::benchmark_main test_support)

if(CRASHREEL_SANITIZE MATCHES fuzzer)
  add_subdirectory(fuzz)
endif()
