#include <fmt/format.h>
#include <glib.h>

#include <memory>

#include "crashreel/formats/pictures/content_digest.hpp"
#include "crashreel/formats/pictures/decimal.hpp"
#include "crashreel/formats/pictures/pictures.hpp"
#include "crashreel/formats/pictures/provenance_reader.hpp"
#include "crashreel/renderer/drawing/typesetting.hpp"
#include "crashreel/scenes/geometry/texture.hpp"

namespace crashreel {
namespace {

std::string xml_text(std::string_view text) {
  std::string out;
  for (const char c : text) {
    out += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : std::string(1, c);
  }
  return out;
}

std::string svg_color(Color color) {
  return fmt::format("#{:06x}", opaque_pixel(color) & 0xffffffU);
}

std::string svg_place(const Box2& box) {
  return fmt::format(R"(x="{}" y="{}" width="{}" height="{}")", decimals({box.min().x()}),
                     decimals({box.min().y()}), decimals({box.sizes().x()}),
                     decimals({box.sizes().y()}));
}

struct SvgWriter {
  std::string out;
  int gradients = 0;

  template <class... Values>
  void print(fmt::format_string<Values...> format, Values&&... values) {
    fmt::format_to(std::back_inserter(out), format, std::forward<Values>(values)...);
  }

  void operator()(const Shape& shape) {
    if (shape.paths.empty()) return;
    out += R"(<path d=")";
    for (const Path& path : shape.paths) {
      for (std::size_t i = 0; i < path.points.size(); ++i) {
        out += i == 0 ? 'M' : 'L';
        append_point(out, path.points[i]);
      }
      if (path.closed && !path.points.empty()) out += 'Z';
    }
    print(R"(" fill="{}")", shape.fill ? svg_color(*shape.fill) : "none");
    if (const auto& pen = shape.stroke) {
      print(R"( stroke="{}" stroke-width="{:.3g}")", svg_color(pen->color), pen->width);
      if (!pen->dash.empty()) print(R"( stroke-dasharray="{}")", decimals(pen->dash));
    }
    if (shape.opacity < 1) {
      print(R"( fill-opacity="{0:.3f}" stroke-opacity="{0:.3f}")", shape.opacity);
    }
    out += "/>\n";
  }

  void operator()(const Gradient& gradient) {
    print(R"(<linearGradient id="gradient{}" gradientUnits="userSpaceOnUse" )", ++gradients);
    print(R"(x1="{:.2f}" y1="{:.2f}" x2="{:.2f}" y2="{:.2f}">)", gradient.from.x(),
          gradient.from.y(), gradient.to.x(), gradient.to.y());
    for (std::size_t i = 0; i < gradient.stops.size(); ++i) {
      print(R"(<stop offset="{:.4f}" stop-color="{}"/>)", gradient.place_of(i),
            svg_color(gradient.stops[i]));
    }
    print("</linearGradient>\n<rect {} fill=\"url(#gradient{})\"/>\n", svg_place(gradient.area),
          gradients);
  }

  void operator()(const Text& text) {
    constexpr std::array anchors{"start", "middle", "end"};
    print(R"(<text x="{:.2f}" y="{:.2f}" font-size="{:.4g}" fill="{}")", text.at.x(), text.at.y(),
          text.size, svg_color(text.color));
    if (text.align != Align::left) {
      print(R"( text-anchor="{}")", anchors.at(static_cast<std::size_t>(text.align)));
    }
    if (text.bold) out += R"( font-weight="600")";
    if (text.tabular) out += R"( style="font-variant-numeric:tabular-nums")";
    if (text.angle != 0) {
      print(R"x( transform="rotate({})")x",
            decimals({-degrees(text.angle), text.at.x(), text.at.y()}));
    }
    print(" xml:space=\"preserve\">{}</text>\n", xml_text(printable(text.text)));
  }

  void operator()(const Bitmap& bitmap) {
    const std::string png = encode_png(*bitmap.image);
    const std::unique_ptr<char, decltype(&g_free)> base64(
        g_base64_encode(reinterpret_cast<const guchar*>(png.data()), png.size()), g_free);
    print("<image {} preserveAspectRatio=\"none\" xlink:href=\"data:image/png;base64,{}\"/>\n",
          svg_place(bitmap.area), base64.get());
  }

  void operator()(const Inset& inset) {
    const Vec2 size = inset.drawing->size;
    print("<svg {} viewBox=\"0 0 {}\" preserveAspectRatio=\"none\">\n", svg_place(inset.area),
          decimals({size.x(), size.y()}));
    (*this)(*inset.drawing);
    out += "</svg>\n";
  }

  void operator()(const Drawing& drawing) {
    if (drawing.background) {
      print("<rect {} fill=\"{}\"/>\n", svg_place({Vec2::Zero(), drawing.size}),
            svg_color(*drawing.background));
    }
    for (const Mark& mark : drawing.marks) std::visit(*this, mark);
  }
};

}  // namespace

std::string encode_svg(const Drawing& drawing, std::string_view provenance, PageUnit unit) {
  SvgWriter writer;
  writer.print(R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"
 width="{0}{2}" height="{1}{2}" viewBox="0 0 {0} {1}" stroke-linecap="round" stroke-linejoin="round"
 font-family="Inter, Helvetica, Arial, sans-serif">
)",
               decimals({drawing.size.x()}), decimals({drawing.size.y()}),
               unit == PageUnit::point ? "pt" : "");
  if (!provenance.empty()) {
    writer.print("{}{}</metadata>\n", svg_provenance_mark, xml_text(provenance));
  }
  writer(drawing);
  writer.out += "</svg>\n";
  return with_content_digest(std::move(writer.out));
}

}  // namespace crashreel
