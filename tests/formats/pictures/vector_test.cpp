#include <gmock/gmock.h>

#include <sstream>

#include "crashreel/formats/pictures/decimal.hpp"
#include "crashreel/formats/pictures/dxf_plan.hpp"
#include "crashreel/formats/pictures/pictures.hpp"
#include "crashreel/formats/pictures/provenance_reader.hpp"
#include "crashreel/renderer/drawing/paths.hpp"
#include "support.hpp"

namespace crashreel {
namespace {

using ::testing::HasSubstr;

Drawing every_kind_of_mark() {
  const auto checks = std::make_shared<Image>(Size{60, 60}, 0xff2060c0U);
  std::fill_n(checks->pixels.begin(), 1800, 0xffc08070U);
  Path hole = circle_path({110, 50}, 15);
  std::ranges::reverse(hole.points);
  Drawing drawing{
      .size = {400, 200},
      .background = rgb(0xf8f4e8),
      .marks = {
          Gradient{{Vec2(10, 10), Vec2(60, 90)}, {0, 20}, {0, 80}, {black, rgb(0xff0000), white}},
          Shape{{circle_path({110, 50}, 35), hole}, rgb(0x30a050), Stroke{black, 2}},
          Shape{{box_path({Vec2(120, 40), Vec2(190, 95)})}, rgb(0x0000ff), {}, 0.4F},
          Shape{{line_path({10, 110}, {190, 125})}, {}, Stroke{rgb(0xa00000), 3, {9, 7}}},
          Bitmap{checks, {Vec2(10, 130), Vec2(70, 190)}},
          Text{"Roll 12°", {140, 165}, 24, black, Align::centre, true},
          Text{"Yaw", {225, 100}, 20, rgb(0x004080), Align::left, false, pi / 2}}};
  drawing.marks.emplace_back(
      Inset{std::make_shared<Drawing>(drawing), {Vec2(240, 60), Vec2(400, 140)}});
  return drawing;
}

Image own_pixels(const Drawing& drawing) {
  Image image({static_cast<int>(drawing.size.x()) * 3, static_cast<int>(drawing.size.y()) * 3});
  paint(drawing, image.canvas());
  return image;
}

TEST(VectorFiles, PopplerDrawsThePdfAsWePaintIt) {
  const testing::Scratch scratch;
  const auto pdf = scratch.write("a.pdf", encode_pdf(every_kind_of_mark()));
  const auto drawn =
      testing::run({"pdftoppm", "-r", "216", "-png", "-singlefile", pdf, scratch / "a"});
  ASSERT_EQ(drawn.err, "");
  EXPECT_GT(testing::psnr(testing::decode_png(scratch / "a.png"), own_pixels(every_kind_of_mark())),
            29);
}

TEST(VectorFiles, LibrsvgDrawsTheSvgAsWePaintIt) {
  const testing::Scratch scratch;
  const auto svg = scratch.write("a.svg", encode_svg(every_kind_of_mark()));
  ASSERT_EQ(testing::run({"rsvg-convert", "-z", "3", svg, "-o", scratch / "a.png"}).err, "");
  EXPECT_GT(testing::psnr(testing::decode_png(scratch / "a.png"), own_pixels(every_kind_of_mark())),
            29);
}

TEST(VectorFiles, PdfTextReadsBackInEveryScript) {
  const std::vector<std::string> titles{"Office (1:3) \\ fjord -> 50%",
                                        "Überschlag Ελλάδα Привет",
                                        "衝突試験",
                                        "दुर्घटना परीक्षण",
                                        "מבחן",
                                        "تصادم"};
  Drawing drawing{.size = {400, 300}};
  for (const std::string& title : titles) {
    drawing.marks.emplace_back(
        Text{title, {20, 30.0 * static_cast<double>(drawing.marks.size() + 1)}});
  }
  const testing::Scratch scratch;
  const auto read = testing::run({"pdftotext", scratch.write("a.pdf", encode_pdf(drawing)), "-"});
  for (const std::string& title : titles) EXPECT_THAT(read.out, HasSubstr(title));
}

TEST(VectorFiles, APdfHasNoDatePrintsUnscaledAndNeedsNoRepair) {
  const std::string pdf = encode_pdf(every_kind_of_mark());
  EXPECT_TRUE(pdf == encode_pdf(every_kind_of_mark()));
  EXPECT_EQ(pdf.find("CreationDate"), std::string::npos);
  EXPECT_NE(pdf.find("/PrintScaling /None"), std::string::npos);
  std::istringstream table(pdf.substr(std::stoul(pdf.substr(pdf.rfind("startxref") + 9))));
  std::string word;
  int first = 0;
  int count = 0;
  table >> word >> first >> count;
  ASSERT_EQ(word, "xref");
  ASSERT_GT(count, 5);
  for (int object = first; object < count; ++object) {
    std::size_t offset = 0;
    table >> offset >> word >> word;
    EXPECT_TRUE(word == "f" || pdf.substr(offset).starts_with(std::to_string(object) + " 0 obj"))
        << object;
  }
}

TEST(VectorFiles, APdfShowsShapesThatReachFarOffThePage) {
  const Drawing drawing{.size = {100, 100},
                        .background = white,
                        .marks = {Shape{{box_path({Vec2(-3e7, 20), Vec2(9e6, 40)})}, black},
                                  Shape{{line_path({50, 60}, {2e7, 1e7})}, {}, Stroke{black, 4}}}};
  const testing::Scratch scratch;
  testing::run({"pdftoppm", "-r", "216", "-png", "-singlefile",
                scratch.write("a.pdf", encode_pdf(drawing)), scratch / "a"});
  EXPECT_GT(testing::psnr(testing::decode_png(scratch / "a.png"), own_pixels(drawing)), 29);
}

TEST(VectorFiles, MarkupAndBadBytesStayTextInSvg) {
  const Drawing drawing{.size = {300, 50}, .marks = {Text{"</text><b>&\x01\xff", {5, 30}}}};
  const std::string svg = encode_svg(drawing);
  EXPECT_THAT(svg, HasSubstr(">&lt;/text&gt;&lt;b&gt;&amp; \uFFFD</text>"));
  const testing::Scratch scratch;
  EXPECT_EQ(testing::run({"rsvg-convert", scratch.write("a.svg", svg)}).status, 0);
}

TEST(VectorFiles, DxfStatesMillimetresAndCentimetres) {
  EXPECT_THAT(encode_dxf({}, 0.001, 1), HasSubstr("$INSUNITS\n70\n4\n"));
  EXPECT_THAT(encode_dxf({}, 0.01, 1), HasSubstr("$INSUNITS\n70\n5\n"));
}

TEST(VectorFiles, ProvenanceComesBackWholeOrNotAtAll) {
  const std::string record =
      R"j({"crashreel":"<b> & /Keywords(c\\d)) ]]>","e":")j" + std::string(250, 'f') + "\"}";
  const Drawing blank{.size = {10, 10}};
  const testing::Scratch scratch;
  for (const auto& [name, bytes] : {std::pair{"a.svg", encode_svg(blank, record)},
                                    {"a.pdf", encode_pdf(blank, record)},
                                    {"a.dxf", encode_dxf({}, 1, 1, record)}}) {
    EXPECT_EQ(read_provenance(scratch.write(name, bytes)), record);
    for (std::size_t length = 0; length < bytes.size(); length += 13) {
      try {
        ASSERT_EQ(read_provenance(scratch.write(name, bytes.substr(0, length))), record) << length;
      } catch (const Error& error) {
        ASSERT_THAT(error.what(), HasSubstr(name));
      }
    }
  }
}

TEST(VectorFiles, PopplerReadsBracketsAndBackslashesInThePdfsProvenance) {
  const std::string record = R"j({"crashreel":"run 1) \u00e9 ((.csv"})j";
  const testing::Scratch scratch;
  const auto pdf = scratch.write("a.pdf", encode_pdf({.size = {10, 10}}, record));
  EXPECT_THAT(testing::run({"pdfinfo", pdf}).out, HasSubstr(record));
}

TEST(VectorFiles, NumbersAreShortAndHaveNoExponent) {
  EXPECT_EQ(decimals({0, -1e-9, 0.05, -12.5, 100, 1.999999, 1e-5, 3e20}),
            "0 0 0.05 -12.5 100 2 0.00001 1000000000");
}

}  // namespace
}  // namespace crashreel
