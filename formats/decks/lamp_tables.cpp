#include "crashreel/formats/decks/lamp_tables.hpp"

#include "crashreel/formats/lamps/ies_file.hpp"

namespace crashreel {
namespace {

// Lamps with the same file share one beam.
BeamPtr read_lamp_beam(const Value& file, double tilt, SiteDraft& site) {
  BeamPtr& beam = site.beams[{file.path(), tilt}];
  if (beam) return beam;
  IesFile ies = read_ies(file.path(), file.source(), tilt);
  site.log.add(ies);
  beam = beam_of(std::move(ies.web), tilt);
  return beam;
}

}  // namespace

void read_lamp(const Value& table, SiteDraft& site) {
  const Fields fields(table, "[[lamp]]",
                      {"at", "along", "every", "height", "heading", "intensity", "ies", "tilt",
                       "color", "post", "lit", "name"});
  LampSpec lamp{.source = fields.source()};
  if (const Value* place = fields.one_of({"at", "along"});
      place != nullptr && place == fields["along"]) {
    lamp.along = each(*place, &Value::point);
    if (lamp.along.empty()) place->reject("a path", "Give at least two points.");
    fields.read("every", lamp.every, &Value::length);
  } else {
    lamp.at = fields.required("at").point();
  }
  refuse_without(fields, "every", !lamp.along.empty(), "`along`");
  const Value* light = fields.one_of({"intensity", "ies"});
  if (light == nullptr) {
    site.log.notes.push_back(located(
        lamp.source, "the lamp has no `intensity` or `ies`, so a street lantern's is assumed"));
  } else if (light == fields["ies"]) {
    const Value* tilt = fields["tilt"];
    lamp.beam =
        read_lamp_beam(*light, tilt != nullptr ? radians(tilt->number_in(-180, 180)) : 0, site);
  } else {
    lamp.intensity = light->number();
  }
  refuse_without(fields, "tilt", lamp.beam != nullptr, "`ies`");
  fields.read("name", lamp.name, &Value::text);
  fields.read("height", lamp.height, &Value::length);
  fields.read("heading", lamp.heading, &Value::bearing);
  fields.read("color", lamp.color, &Value::color);
  fields.read("post", lamp.post, &Value::boolean);
  fields.read("lit", lamp.lit, &Value::boolean);
  site.spec.layout.lamps.push_back(std::move(lamp));
}

void read_headlamp_keys(const Fields& fields, VehicleSpec& vehicle, ReadLog& log) {
  fields.read("headlamps", vehicle.headlamps, &Value::boolean);
  const Value* file = fields["ies"];
  if (file == nullptr) return;
  IesFile ies = read_ies(file->path(), file->source());
  log.add(ies);
  const bool points_down = ies.web.type == PhotometricType::c &&
                           ies.web.toward(-Vec3::UnitZ()) > ies.web.toward(Vec3::UnitX());
  if (points_down) {
    log.notes.push_back(located(file->source(),
                                "this type C beam points down, so it is turned to point ahead, "
                                "with its 0° plane upward"));
  }
  vehicle.beam = beam_of(std::move(ies.web), points_down ? pi / 2 : 0);
}

}  // namespace crashreel
