# Only the readers and what they call are built, which takes half as long as the whole library.
file(GLOB_RECURSE readers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenes/*.cpp)
foreach(folder clouds decks lamps models modules/gdal networks tables tapes terrain)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/formats/${folder}/*.cpp)
  list(APPEND readers ${sources})
endforeach()
add_library(fuzzed OBJECT ${readers})
group_by_folder(fuzzed)
target_include_directories(fuzzed PUBLIC $<TARGET_PROPERTY:jobs,INCLUDE_DIRECTORIES>)
target_compile_options(fuzzed PUBLIC -O1 -gline-tables-only -ffunction-sections -w)
target_compile_definitions(fuzzed PUBLIC _GLIBCXX_ASSERTIONS)
target_link_libraries(fuzzed PUBLIC
  CGAL::CGAL Eigen3::Eigen fmt::fmt meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json
  PkgConfig::deflate PkgConfig::erfa PkgConfig::gdal PkgConfig::geographic PkgConfig::geos
  PkgConfig::highway_sort PkgConfig::pango PkgConfig::toml pugixml::pugixml TBB::tbb)

# CGAL is not ours to test, and would take minutes to instrument.
list(FILTER readers INCLUDE REGEX "_cgal\\.cpp$")
set_source_files_properties(${readers} PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)

add_executable(fuzz_readers mutator.cpp readers.cpp stand_ins.cpp
  ../../formats/files/gzip.cpp ../../formats/files/output_file.cpp
  ../../formats/files/relative_path.cpp
  ../../formats/files/sha256.cpp ../../formats/pictures/content_digest.cpp
  ../../formats/pictures/png_comment.cpp
  ../../formats/pictures/provenance_reader.cpp ../../jobs/frame_names.cpp
  ../../jobs/sweeps/pattern.cpp ../../jobs/sweeps/run_table.cpp ../../jobs/sweeps/runs.cpp)
set_target_properties(fuzz_readers PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(fuzz_readers PRIVATE
  fuzzed JPEG::JPEG OpenSSL::Crypto PNG::PNG)
target_link_options(fuzz_readers PRIVATE -fsanitize=fuzzer)
