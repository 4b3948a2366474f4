#include "crashreel/formats/terrain/other_formats.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "crashreel/formats/files/input_file.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/scenes/error.hpp"

namespace crashreel {
namespace {

struct OtherSurveyFormat {
  std::string_view extensions{};
  const char* name = "";
  const char* cure = "";
};

constexpr const char* to_geotiff = "Convert it to GeoTIFF: gdal_translate FILE terrain.tif.";
constexpr const char* to_dxf =
    "Convert it to DXF: ogr2ogr -f DXF terrain.dxf FILE. Add -zfield NAME if its heights are an "
    "attribute, and -t_srs with a projected system if it is in degrees.";
constexpr const char* to_las = "Convert it to LAS: pdal translate FILE terrain.las.";
constexpr const char* to_landxml = "Export the surface from the program that made it, as LandXML.";

constexpr std::array<OtherSurveyFormat, 19> other_survey_formats{{
    {".shp .shx .dbf", "an Esri shapefile", to_dxf},
    {".geojson", "GeoJSON", to_dxf},
    {".kml .kmz", "a Google Earth file", to_dxf},
    {".gpkg", "a GeoPackage",
     "Convert a grid with gdal_translate FILE terrain.tif, or points and lines with ogr2ogr -f DXF "
     "terrain.dxf FILE."},
    {".hgt", "an SRTM tile", to_geotiff},
    {".dem .dt0 .dt1 .dt2", "a USGS DEM or DTED grid", to_geotiff},
    {".adf .flt .bil .hdr", "an Esri binary grid", to_geotiff},
    {".img", "an ERDAS Imagine grid", to_geotiff},
    {".grd .nc", "a Surfer or netCDF grid", to_geotiff},
    {".jp2 .ecw .sid .vrt", "a raster other than GeoTIFF", to_geotiff},
    {".pcd", "a Point Cloud Library scan", to_las},
    {".rcp .rcs .fls .lgs", "a scanning program's own project",
     "Export it from that program as LAS, or as E57 and then run pdal translate FILE terrain.las."},
    {".dgn", "a MicroStation drawing", to_landxml},
    {".ttm .tin .dtm .12da .12daz", "a design program's own surface", to_landxml},
    {".job .jxl .rw5 .gsi .sdr .fbk", "a survey instrument's field file",
     "Export its points from the survey program, as CSV or LandXML."},
    {".xls .xlsx .ods", "a workbook", "Save the sheet of points as CSV."},
    {".stl .fbx .glb .gltf .dae .skp", "a 3D model",
     "Export it as OBJ or PLY with z up, or name it in a deck as a [[model]]."},
    {".ifc", "an IFC model", to_landxml},
    {".zip .gz .7z", "an archive", "Unpack it, and name the file that is inside."},
}};

}  // namespace

void refuse_other_survey_format(const std::filesystem::path& path, std::string_view read_as) {
  const std::string extension = extension_of(path);
  for (const auto& [extensions, name, cure] : other_survey_formats) {
    if (std::ranges::count(words_of(extensions), extension) == 0) continue;
    throw Error({path.string()}, fmt::format("this is {}, which is not read as {}", name, read_as),
                cure);
  }
}

}  // namespace crashreel
