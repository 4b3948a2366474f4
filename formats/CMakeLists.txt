add_layer(formats)
target_link_libraries(formats
  PUBLIC renderer nlohmann_json::nlohmann_json
  PRIVATE JPEG::JPEG OpenSSL::Crypto PNG::PNG PkgConfig::deflate PkgConfig::geographic PkgConfig::toml
          PkgConfig::tinygltf pugixml::pugixml ${CMAKE_DL_LIBS})

# See files/module.hpp.
set_source_files_properties(files/module.cpp PROPERTIES
  COMPILE_DEFINITIONS CRASHREEL_LIBRARY_FROM_PROGRAM="${library_from_program}")
function(add_module name library)
  file(GLOB sources CONFIGURE_DEPENDS modules/${name}/*.cpp)
  if(NOT sources)
    return()
  endif()
  add_library(${name}_module MODULE ${sources})
  target_link_libraries(${name}_module PRIVATE crashreel_private fmt::fmt ${library})
  target_link_options(${name}_module PRIVATE LINKER:--exclude-libs,libcrashreel_private.a)
  set_target_properties(${name}_module PROPERTIES
    PREFIX "" OUTPUT_NAME ${name}
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/crashreel)
  group_by_folder(${name}_module)
  set_property(GLOBAL APPEND PROPERTY crashreel_modules ${name}_module)
endfunction()

add_module(movies PkgConfig::libav)
add_module(gdal PkgConfig::gdal)
add_module(assimp PkgConfig::assimp)
add_module(osmium ZLIB::ZLIB)
