#include "crashreel/formats/models/model_file.hpp"

#include <gmock/gmock.h>

#include <cstring>

#include "support.hpp"

namespace crashreel {
namespace {

using ::testing::HasSubstr;
using testing::Scratch;

// Every file holds this tetrahedron, which is 4 by 2 by 1.
constexpr std::array<std::array<float, 3>, 4> tips{{{0, 0, 0}, {4, 0, 0}, {0, 2, 0}, {0, 0, 1}}};
constexpr std::array<std::array<int, 3>, 4> sides{{{0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {0, 3, 2}}};

const std::string obj_points = "v 0 0 0\nv 4 0 0\nv 0 2 0\nv 0 0 1\n";
const std::string obj_text = obj_points + "f 1 3 2\nf 1 2 4\nf 2 3 4\nf 1 4 3\n";

template <class Value>
std::string raw(const Value& value) {
  std::string bytes(sizeof value, '\0');
  std::memcpy(bytes.data(), &value, sizeof value);
  return bytes;
}

std::string text_stl() {
  std::string text = "solid shape\n";
  for (const auto& side : sides) {
    text += "facet normal 0 0 0\nouter loop\n";
    for (const int corner : side) {
      text += "vertex";
      for (const float part : tips[static_cast<std::size_t>(corner)])
        text += " " + std::to_string(part);
      text += "\n";
    }
    text += "endloop\nendfacet\n";
  }
  return text + "endsolid";
}

std::string binary_stl() {
  std::string bytes = std::string(80, ' ') + raw(4);
  for (const auto& side : sides) {
    bytes += raw(tips[0]);
    for (const int corner : side) bytes += raw(tips[static_cast<std::size_t>(corner)]);
    bytes += raw(std::uint16_t{0});
  }
  return bytes;
}

std::string ply_header(const std::string& format) {
  return "ply\nformat " + format +
         " 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
         "property uchar red\nproperty uchar green\nproperty uchar blue\n"
         "element face 4\nproperty list uchar int vertex_indices\nend_header\n";
}

std::string text_ply() {
  return ply_header("ascii") + "0 0 0 255 0 0\n4 0 0 255 0 0\n0 2 0 255 0 0\n0 0 1 255 0 0\n" +
         "3 0 2 1\n3 0 1 3\n3 1 2 3\n3 0 3 2";
}

std::string binary_ply() {
  std::string bytes = ply_header("binary_little_endian");
  for (const auto& tip : tips) bytes += raw(tip) + "\x01\x02\x03";
  for (const auto& side : sides) bytes += "\x03" + raw(side);
  return bytes;
}

std::string gltf_text(const std::string& nodes, const std::string& uri) {
  return R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": )" +
         nodes + R"(, "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1,
         "material": 0}]}],
  "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0.2158, 0, 1, 1]}}],
  "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                {"bufferView": 1, "componentType": 5125, "count": 12, "type": "SCALAR"}],
  "bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 48}],
  "buffers": [{"byteLength": 96)" +
         (uri.empty() ? "" : R"(, "uri": ")" + uri + "\"") + "}]}";
}

std::string glb_bytes() {
  std::string json = gltf_text(R"([{"mesh": 0}])", "");
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const int size = static_cast<int>(json.size());
  return "glTF" + raw(2) + raw(28 + size + 96) + raw(size) + "JSON" + json + raw(96) +
         std::string("BIN\0", 4) + raw(tips) + raw(sides);
}

double volume_of(const Mesh& mesh) {
  double volume = 0;
  for (const auto& [a, b, c] : mesh.triangles) {
    volume += mesh.points[a].dot(mesh.points[b].cross(mesh.points[c])) / 6;
  }
  return volume;
}

std::string refusal(const std::filesystem::path& path) {
  try {
    read_model(path);
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

std::vector<std::pair<std::string, std::string>> samples() {
  return {{"a.stl", text_stl()},   {"b.STL", binary_stl()}, {"a.ply", text_ply()},
          {"b.ply", binary_ply()}, {"a.glb", glb_bytes()},  {"a.obj", obj_text}};
}

TEST(ModelFile, ReadsTheSameClosedShapeFromEveryFormat) {
  const Scratch scratch;
  for (const auto& [name, bytes] : samples()) {
    const ModelFile model = read_model(scratch.write(name, bytes), {}, UpAxis::z);
    EXPECT_TRUE(model.mesh->closed) << name;
    EXPECT_NEAR(volume_of(*model.mesh), 8.0 / 6, 1e-9) << name;
    EXPECT_EQ(model.mesh->bounds.max(), Vec3(4, 2, 1)) << name;
    EXPECT_EQ(model.files.size(), 1U) << name;
  }
}

TEST(ModelFile, RefusesAFileThatIsCutShort) {
  const Scratch scratch;
  for (const auto& [name, bytes] : samples()) {
    for (std::size_t size = 0; size < bytes.size(); size += name == "a.glb" ? 23 : 3) {
      const std::string message =
          refusal(scratch.write(std::to_string(size) + name, bytes.substr(0, size)));
      // Nothing in an OBJ says how many faces are to come.
      if (name == "a.obj" && size > obj_points.size() + 6 && message.empty()) continue;
      EXPECT_THAT(message, HasSubstr(name)) << size << " bytes";
    }
  }
}

TEST(ModelFile, TakesColoursFromMaterialsAndReportsTheirFile) {
  const Scratch scratch;
  const auto materials =
      scratch.write("paint.mtl", "newmtl red\nKd 1 0 0\nnewmtl pane\nKd 0 0 1\nd 0.4\n");
  const ModelFile model = read_model(scratch.write(
      "a.obj", "mtllib paint.mtl \n" + obj_points + "usemtl red\nf 1 3 2\nusemtl pane\nf 1 2 4\n"));
  EXPECT_THAT(model.mesh->materials,
              ::testing::UnorderedElementsAre(Material{rgb(0xff0000)},
                                              Material{rgb(0x0000ff), Finish::glass}));
  EXPECT_EQ(model.files.back(), materials);
  EXPECT_THAT(read_model(scratch.write("a.ply", text_ply())).mesh->materials,
              ::testing::ElementsAre(Material{rgb(0xff0000)}));
}

TEST(ModelFile, SaysWhenItsMaterialsAreMissing) {
  const Scratch scratch;
  const ModelFile model = read_model(scratch.write("a.obj", "mtllib gone.mtl\n" + obj_text));
  EXPECT_THAT(model.notes, ::testing::ElementsAre(HasSubstr("gone.mtl")));
}

TEST(ModelFile, AppliesGltfNodesAndTurnsYUpToZUp) {
  const Scratch scratch;
  const auto buffer = scratch.write("shape.bin", raw(tips) + raw(sides));
  const ModelFile model =
      read_model(scratch.write("a.gltf", gltf_text(R"([{"translation": [0, 10, 0], "children": [1]},
                              {"scale": [-1, 1, 3], "mesh": 0}])",
                                                   "shape.bin")));
  EXPECT_EQ(model.mesh->bounds.min(), Vec3(0, -4, 10));
  EXPECT_EQ(model.mesh->bounds.max(), Vec3(3, 0, 12));
  EXPECT_NEAR(volume_of(*model.mesh), 4, 1e-9);
  EXPECT_EQ(model.mesh->materials[0].color, rgb(0x8000ff));  // Linear in the file.
  EXPECT_EQ(model.unit, 1);
  EXPECT_EQ(model.files.back(), buffer);
}

TEST(ModelFile, TakesABuffersAddressOnlyAsAFileName) {
  const Scratch scratch;
  const auto file = scratch.write("a.gltf", gltf_text(R"([{"mesh": 0}])", "scheme://shape.bin"));
  EXPECT_THAT(refusal(file), HasSubstr("shape.bin"));
}

TEST(ModelFile, TurnsAMeshThatIsInsideOut) {
  const Scratch scratch;
  const auto file = scratch.write("a.obj", obj_points + "f 1 2 3\nf 1 4 2\nf 2 4 3\nf 1 3 4\n");
  EXPECT_GT(volume_of(*read_model(file).mesh), 0);
}

TEST(ModelFile, ReadsAFileWithAnyLineEndings) {
  const Scratch scratch;
  const auto file =
      scratch.write("a.obj", "\xef\xbb\xbfv 0 0 0\r\nv 4 0 0\r\nv 0 2 0\r\n\r\nf 1 2 3");
  EXPECT_EQ(read_model(file).mesh->bounds.max(), Vec3(4, 2, 0));
  EXPECT_TRUE(read_model(scratch.write("b.obj", "v 0 0 0\rv 4 0 0\rv 0 2 0\rf 1 2 3\r")).mesh);
}

TEST(ModelFile, NamesWhatItCannotRead) {
  const Scratch scratch;
  const auto refused = [&](const std::string& name, const std::string& text) {
    return refusal(scratch.write(name, text));
  };
  EXPECT_THAT(refused("a.fbx", obj_text), HasSubstr("OBJ, STL"));
  EXPECT_THAT(refused("a.obj", "v 0 0 0\nv nan 0 0\n"), HasSubstr("a.obj:2"));
  EXPECT_THAT(refused("a.obj", obj_points + "f 1 2 9\n"), HasSubstr("not one of the 4 points"));
  EXPECT_THAT(refused("a.stl",
                      "solid a\nfacet normal 0 0 1\nouter loop\nvertex 5000000 0 0\n"
                      "vertex 5000004 0 0\nvertex 5000000 2 0\nendloop\nendfacet\nendsolid"),
              HasSubstr("nearby origin"));
  EXPECT_THAT(refused("a.gltf", text_stl()), HasSubstr("cannot read"));
}

TEST(ModelFile, ReadsADrawingAsSeams) {
  const Scratch scratch;
  const ModelFile model = read_model(scratch.write(
      "a.dxf",
      "0\nSECTION\n2\nENTITIES\n0\nLINE\n8\n0\n10\n5000000.125\n20\n2\n11\n5000003\n21\n4\n"
      "0\nENDSEC\n0\nEOF\n"));
  EXPECT_TRUE(model.mesh->triangles.empty());
  ASSERT_EQ(model.mesh->seams.size(), 1U);
  EXPECT_EQ(model.mesh->seams[0][0], Vec3(5000000.125, 2, 0));
}

}  // namespace
}  // namespace crashreel
