#include <fmt/core.h>
#include <gmock/gmock.h>
#include <png.h>

#include <cmath>
#include <cstring>

#include "crashreel/formats/models/model_file.hpp"
#include "crashreel/scenes/geometry/mesh_colors.hpp"
#include "crashreel/scenes/geometry/texture.hpp"
#include "support.hpp"

namespace crashreel {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

// Red and green over blue and a clear white.
std::string four_color_png() {
  const std::array<std::uint8_t, 16> pixels{255, 0, 0,   255, 0,   255, 0,   255,
                                            0,   0, 255, 255, 255, 255, 255, 0};
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  png.width = png.height = 2;
  png.format = PNG_FORMAT_RGBA;
  std::string bytes(200, '\0');
  png_alloc_size_t size = bytes.size();
  png_image_write_to_memory(&png, bytes.data(), &size, 0, pixels.data(), 0, nullptr);
  return bytes.substr(0, size);
}

// One face shows the top left of its texture, and the other the bottom left.
const std::string two_textured_faces =
    "mtllib Paint Shop.mtl\nv 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\nvt 0.25 0.75\nvt 0.25 0.25\n"
    "usemtl skin\nf 1/1 2/1 3/1\nf 1/2 3/2 4/2\n";

std::vector<Color> vector_colors(const Mesh& mesh) {
  std::vector<Color> colors;
  for (const std::uint16_t material : mesh.material_of)
    colors.push_back(mesh.materials[material].color);
  return colors;
}

struct TexturedFolder : testing::Scratch {
  [[nodiscard]] ModelFile obj(const std::string& material) const {
    write("paint shop.mtl", "newmtl skin\r\nKd 0.8 0.8 0.8\r\n" + material + "\r\n");
    return read_model(write("a.obj", two_textured_faces));
  }

  // A triangle whose corners have the texture coordinates (0, 0), (1, 0) and (0, 1).
  [[nodiscard]] ModelFile gltf(const std::string& material, const std::string& more = "") const {
    const std::array<float, 15> numbers{0, 0, 0, 1, 0, 0, 0, 0, 2, 0, 0, 1, 0, 0, 1};
    std::string bytes(sizeof numbers, '\0');
    std::memcpy(bytes.data(), numbers.data(), bytes.size());
    write("the shape.bin", bytes);
    write("my skin.png", four_color_png());
    return read_model(write("a.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
      "nodes": [{"mesh": 0}], "extensionsUsed": ["KHR_texture_transform"],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                    {"bufferView": 1, "componentType": 5126, "count": 3, "type": "VEC2"}],
      "bufferViews": [{"buffer": 0, "byteLength": 36}, {"buffer": 0, "byteOffset": 36, "byteLength": 24}],
      "buffers": [{"byteLength": 60, "uri": "the%20shape.bin"}], "images": [{"uri": "my%20skin.png"}],
      "textures": [{"source": 0, "sampler": 0}], "samplers": [{"wrapS": 33071, "wrapT": 33648}],)" +
                                          more + R"("materials": [)" + material + "]}"));
  }
};

TEST(Texture, AveragesItsLevelsInLinearLight) {
  Image image({2, 1}, 0xff000000);
  image.pixels[1] = 0xffffffff;
  EXPECT_EQ(make_texture(image).mean, rgb(0xbcbcbc));  // Half of white's light.
}

TEST(Texture, GivesEachFaceItsOwnMeanColourUnderAnyWritingOfItsName) {
  const TexturedFolder folder;
  std::filesystem::create_directory(folder / "Textures");
  const auto picture = folder.write("Textures/my skin.PNG", four_color_png());
  for (const std::string name :
       {"Textures/my skin.PNG", "textures\\My Skin.png", "C:\\Users\\me\\my skin.png",
        "\"my skin.png\"", "-bm 1.0 -clamp on my%20skin.png"}) {
    const ModelFile model = folder.obj("map_Kd " + name);
    EXPECT_THAT(vector_colors(*model.mesh), ElementsAre(rgb(0xff0000), rgb(0x0000ff))) << name;
    EXPECT_THAT(model.files, Contains(picture)) << name;
    EXPECT_THAT(model.notes, ElementsAre()) << name;
  }
  EXPECT_EQ(vector_colors(*folder.obj("map_Kd -o 0.5 0 my skin.png").mesh)[0], rgb(0x00ff00));
}

TEST(Texture, IsReadFromJpegUnlessThatIsCutShort) {
  const TexturedFolder folder;
  ASSERT_EQ(testing::run({"ffmpeg", "-f", "lavfi", "-i", "color=0x3060c0:64x64", "-frames:v", "1",
                          folder / "a.jpg"})
                .status,
            0);
  const Color color = vector_colors(*folder.obj("map_Kd a.jpg").mesh)[0];
  EXPECT_NEAR(255 * color.red, 0x30, 4);
  EXPECT_NEAR(255 * color.blue, 0xc0, 4);
  const std::string whole = testing::read_text(folder / "a.jpg");
  folder.write("b.jpg", whole.substr(0, whole.size() - 20));
  EXPECT_THAT(folder.obj("map_Kd b.jpg").notes, ElementsAre(HasSubstr("damaged")));
}

TEST(Texture, ThatCannotBeReadIsNamedAndLeavesThePlainColour) {
  const TexturedFolder folder;
  folder.write("short.png", four_color_png().substr(0, 50));
  folder.write("other.tga", "not a picture");
  for (const std::string name : {"gone.png", "short.png", "other.tga"}) {
    const ModelFile model = folder.obj("map_Kd " + name);
    EXPECT_THAT(model.notes, ElementsAre(HasSubstr(name)));
    EXPECT_TRUE(has_missing_texture(*model.mesh));
    EXPECT_THAT(model.mesh->materials, ElementsAre(Material{rgb(0xcccccc)}));
  }
}

TEST(Texture, TakesGltfsFactorWrapMaskAndTransform) {
  const ModelFile model = TexturedFolder().gltf(R"({"alphaMode": "MASK", "pbrMetallicRoughness": {
    "baseColorFactor": [0.2158, 1, 1, 1], "baseColorTexture": {"index": 0, "extensions": {
    "KHR_texture_transform": {"offset": [0.1, 0.2], "rotation": 0.5, "scale": [2, 3]}}}}})");
  const Texture& texture = *model.mesh->textures.at(0);
  EXPECT_EQ(texture.pixels[0], 0xff800000);
  EXPECT_EQ(texture.pixels[3] >> 24U, 0U);
  EXPECT_THAT(texture.wrap, ElementsAre(Wrap::clamp, Wrap::mirror));
  const auto& [a, b, c] = model.mesh->texture_coordinates.at(0);
  const float cosine = std::cos(0.5F);
  const float sine = std::sin(0.5F);
  EXPECT_TRUE(a.isApprox(Eigen::Vector2f(0.1F, 0.2F), 1e-4F)) << a;
  EXPECT_TRUE((b - a).isApprox(2 * Eigen::Vector2f(cosine, -sine), 1e-4F)) << b;
  EXPECT_TRUE((c - a).isApprox(3 * Eigen::Vector2f(sine, cosine), 1e-4F)) << c;
}

TEST(Texture, OfAnOpaqueGltfMaterialHasNoHoles) {
  const ModelFile model =
      TexturedFolder().gltf(R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})");
  EXPECT_FALSE(model.mesh->textures.at(0)->cut_out);
  EXPECT_EQ(model.mesh->texture_coordinates.at(0)[2], Eigen::Vector2f(0, 1));
}

TEST(GltfMaterials, BecomeFinishes) {
  const TexturedFolder folder;
  const auto finish = [&](const std::string& more, const std::string& surface) {
    const std::string material =
        fmt::format(R"({{"name": "a", {} "pbrMetallicRoughness": {{{}}}}})", more, surface);
    return folder.gltf(material).mesh->materials.at(0).finish;
  };
  EXPECT_EQ(finish("", ""), Finish::matte);
  EXPECT_EQ(finish("", R"("roughnessFactor": 0.2)"), Finish::metal);
  EXPECT_EQ(finish("", R"("roughnessFactor": 0.2, "metallicFactor": 0)"), Finish::paint);
  EXPECT_EQ(finish(R"("alphaMode": "BLEND",)", R"("baseColorFactor": [1, 1, 1, 0.4])"),
            Finish::glass);
}

TEST(GltfMaterials, ThatNeedAnUnreadCompressionAreRefusedWithTheCure) {
  const auto read = [] {
    return TexturedFolder().gltf("{}", R"("extensionsRequired": ["EXT_meshopt_compression"],)");
  };
  EXPECT_THAT(read, ::testing::ThrowsMessage<Error>(HasSubstr("EXT_meshopt_compression")));
}

TEST(Texture, IsReadFromPlyWithCoordinatesForEachFace) {
  const TexturedFolder folder;
  folder.write("skin.png", four_color_png());
  const ModelFile model = read_model(folder.write(
      "a.ply",
      "ply\nformat ascii 1.0\ncomment TextureFile skin.png\nelement vertex 3\nproperty double x\n"
      "property double y\nproperty double z\nelement face 1\nproperty list uchar int "
      "vertex_indices\n"
      "property list uchar float texcoord\nend_header\n5403000.001 0 0\n5403002 0 0\n5403000 1 0\n"
      "3 0 1 2 6 0.7 0.7 0.8 0.7 0.7 0.8\n"));
  EXPECT_THAT(vector_colors(*model.mesh), ElementsAre(rgb(0x00ff00)));
  EXPECT_EQ(model.mesh->points[0].x(), 5403000.001);
}

TEST(ObjFaces, ThatAreConcaveKeepTheirArea) {
  const ModelFile model = read_model(testing::Scratch().write(
      "a.obj", "v 4 0 1\nv 1 0 1\nv 1 0 4\nv 0 0 4\nv 0 0 0\nv 4 0 0\nf 1 2 3 \\\n 4 5 6\n"));
  double area = 0;
  for (const Triangle& face : model.mesh->triangles)
    area += area_normal(model.mesh->points, face).norm() / 2;
  EXPECT_NEAR(area, 7, 1e-9);
}

}  // namespace
}  // namespace crashreel
