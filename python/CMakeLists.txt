# The .deb is for Debian's own Python, whichever comes first on the PATH. A wheel names its own.
if(NOT Python_EXECUTABLE AND NOT SKBUILD AND EXISTS /usr/bin/python3)
  set(Python_EXECUTABLE /usr/bin/python3 CACHE FILEPATH "The Python to build the package for")
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 REQUIRED)

if(SKBUILD)
  set(package .)
else()
  # Debian's Python looks here under both /usr and /usr/local.
  set(package lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/dist-packages/crashreel)
endif()
set(python_path ${PROJECT_BINARY_DIR}/python/package)
set(python_path ${python_path} PARENT_SCOPE)
set(Python_EXECUTABLE ${Python_EXECUTABLE} PARENT_SCOPE)

file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)
pybind11_add_module(python_module MODULE NO_EXTRAS ${sources})
target_link_libraries(python_module PRIVATE crashreel)
target_compile_definitions(python_module PRIVATE CRASHREEL_VERSION="${PROJECT_VERSION}")
target_compile_options(python_module PRIVATE -O1) # The work is done in the library.
group_by_folder(python_module)
get_property(modules GLOBAL PROPERTY crashreel_modules)
add_dependencies(python_module ${modules})
set_target_properties(python_module PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${python_path}/crashreel)

file(GLOB files CONFIGURE_DEPENDS crashreel/*.py crashreel/*.pyi crashreel/py.typed)
file(MAKE_DIRECTORY ${python_path}/crashreel)
foreach(source IN LISTS files)
  cmake_path(GET source FILENAME name)
  file(CREATE_LINK ${source} ${python_path}/crashreel/${name} SYMBOLIC)
endforeach()

cmake_path(ABSOLUTE_PATH package BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} NORMALIZE OUTPUT_VARIABLE whole)
file(RELATIVE_PATH library_from_package ${whole} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(python_module PROPERTIES INSTALL_RPATH $ORIGIN/${library_from_package})
install(TARGETS python_module DESTINATION ${package})
install(FILES ${files} DESTINATION ${package})
if(SKBUILD)
  install(FILES _crashreel_command.py DESTINATION ${SKBUILD_PLATLIB_DIR})
endif()
