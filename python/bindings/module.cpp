// crashreel._core: the public library, call for call. _core.pyi gives the types.

#include <pybind11/stl.h>

#include <algorithm>
#include <crashreel/formats/pictures/pictures.hpp>
#include <crashreel/jobs/loaded_scene.hpp>
#include <crashreel/jobs/render.hpp>
#include <crashreel/jobs/sweeps/sweep.hpp>
#include <functional>
#include <utility>

#include "conversions.hpp"
#include "interruptible.hpp"

namespace crashreel::python {
namespace {

void bind_error(py::module_& module) {
  static const py::handle type = PyErr_NewExceptionWithDoc(
      "crashreel.Error", "A fault in an input or a setting, with its place and its cure.", nullptr,
      nullptr);
  module.attr("Error") = type;
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    const auto raise = [](const std::exception& error) {
      PyErr_SetObject(type.ptr(), text_from(with_flags(error.what())).ptr());
    };
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const Error& error) {
      raise(error);
    } catch (const std::filesystem::filesystem_error& error) {
      raise(error);
    }
  });
}

py::bytes png_of(const py::bytes& rgb, int width, int height) {
  const std::string_view bytes = rgb;
  Image image({width, height});
  if (bytes.size() != 3 * image.pixels.size()) throw py::value_error("the size does not fit");
  for (std::size_t i = 0; i < image.pixels.size(); ++i) {
    const auto level = [&](std::size_t k) {
      return Pixel{static_cast<std::uint8_t>(bytes[3 * i + k])};
    };
    image.pixels[i] = 0xff000000U | level(0) << 16U | level(1) << 8U | level(2);
  }
  return without_gil([&] { return encode_png(image); });
}

void bind_arrays(py::module_& module) {
  py::class_<Numbers>(module, "Numbers", py::buffer_protocol()).def_buffer([](Numbers& numbers) {
    return py::buffer_info(numbers.values.data(), std::ssize(numbers.values));
  });
  py::class_<RgbImage>(module, "RgbImage", py::buffer_protocol()).def_buffer([](RgbImage& image) {
    const auto [width, height] = image.size;
    return py::buffer_info(image.bytes.get(), {height, width, 3}, {3 * width, 3, 1});
  });
  module.def("png_of", png_of);

  py::class_<TapeTable, std::shared_ptr<TapeTable>>(module, "TapeTable")
      .def(py::init([](const std::string& name, const py::iterable& columns, const py::dict& keys,
                       const py::dict& parameters) {
        TapeTable table{name, {}, table_from(keys), table_from(parameters)};
        for (const py::handle column : columns) {
          const auto [heading, values] = column.cast<std::pair<std::string, py::object>>();
          table.columns.push_back(column_from(heading, values));
        }
        return table;
      }))
      .def_readonly("name", &TapeTable::name);
}

LoadedScene load(const py::iterable& given, const py::dict& flags, const py::object& progress) {
  const std::vector<Input> inputs = inputs_from(given);
  const std::vector<Setting> settings = settings_from(flags);
  Tracker tracker;
  return tracker.wait_for([&] { return LoadedScene(inputs, settings, std::ref(tracker)); },
                          progress);
}

py::list render_scene(const LoadedScene& scene, const py::object& file, const py::dict& flags,
                      const py::object& progress) {
  const std::filesystem::path output = path_from(file);
  const std::vector<Setting> settings = settings_from(flags);
  Tracker tracker;
  return notes_from(tracker.wait_for(
      [&] { return scene.render(output, settings, std::ref(tracker)); }, progress));
}

py::list figure_of_scene(const LoadedScene& scene, const std::string& kind, const py::object& file,
                         const py::dict& flags) {
  const std::filesystem::path output = path_from(file);
  const std::vector<Setting> settings = settings_from(flags);
  return notes_from(
      without_gil([&] { return scene.write_figure(figure_kind_named(kind), output, settings); }));
}

/// For a method that takes settings and notes. Python gets its result and the notes.
template <auto method>
py::tuple with_notes(const LoadedScene& scene, const py::dict& flags) {
  const std::vector<Setting> settings = settings_from(flags);
  Notes notes;
  auto result = without_gil([&] { return (scene.*method)(settings, notes); });
  return py::make_tuple(std::move(result), notes_from(notes));
}

py::list channels_of(const LoadedScene& scene, const std::string& vehicle) {
  py::list channels;
  for (NamedSeries& series : without_gil([&] { return scene.channels(vehicle); })) {
    channels.append(py::make_tuple(text_from(series.name), text_from(series.unit),
                                   Numbers{std::move(series.values)}));
  }
  return channels;
}

void bind_scene(py::module_& module) {
  py::class_<LoadedScene>(module, "LoadedScene")
      .def(py::init(&load))
      .def("render", render_scene)
      .def("figure", figure_of_scene)
      .def("frame", with_notes<&LoadedScene::frame>)
      .def("inspect", with_notes<&LoadedScene::inspect_json>)
      .def("channels", channels_of)
      .def("notes", [](const LoadedScene& scene) { return notes_from(scene.deck().notes); })
      .def("start", [](const LoadedScene& scene) { return scene.deck().scene.start(); })
      .def("end", [](const LoadedScene& scene) { return scene.deck().scene.end(); })
      .def("vehicles", [](const LoadedScene& scene) {
        py::list names;
        for (const Vehicle& vehicle : scene.deck().scene.vehicles)
          names.append(text_from(vehicle.name));
        return names;
      });
  module.def("provenance", [](const py::object& file) {
    const std::filesystem::path output = path_from(file);
    return without_gil([&] { return provenance_json(output); });
  });
}

py::tuple sweep(const py::iterable& inputs, const std::vector<std::string>& patterns,
                const py::object& folder, const py::dict& vary,
                const std::vector<std::string>& measures, const py::dict& flags,
                const py::object& progress) {
  SweepRequest request{
      .settings = settings_from(flags), .patterns = patterns, .measures = measures};
  for (Input& input : inputs_from(inputs)) {
    if (const auto* file = std::get_if<std::filesystem::path>(&input)) {
      request.inputs.push_back(*file);
    } else {
      request.memory_inputs.push_back(std::move(input));
    }
  }
  if (!folder.is_none()) request.folder = path_from(folder);
  for (const auto& [key, values] : table_from(vary))
    request.variations.push_back(variation_of(key, values));

  Tracker tracker;
  Notes messages;
  const SweepListener listener{std::ref(tracker),
                               [&](const std::string& line) { messages.push_back(line); }};
  SweepCounts counts = tracker.wait_for([&] { return run_sweep(request, listener); }, progress);
  py::dict columns;
  for (TapeColumn& column : counts.results) {
    const py::str heading = text_from(column.heading);
    columns[heading] = values_from(std::move(column));
  }
  return py::make_tuple(columns, notes_from(messages));
}

void grid(const py::object& table, const py::object& file, const std::string& x,
          const std::string& y, const std::string& value, const py::dict& flags) {
  const GridRequest request{path_from(table), x, y, value, settings_from(flags)};
  const std::filesystem::path output = path_from(file);
  without_gil([&] { write_grid(request, output); });
}

py::list overlay_runs(const std::string& kind, const py::object& file, const py::iterable& files,
                      const std::string& color_by, const py::dict& flags) {
  const std::filesystem::path output = path_from(file);
  std::vector<std::filesystem::path> inputs;
  for (const py::handle input : files) inputs.push_back(path_from(input));
  const std::vector<Setting> settings = settings_from(flags);
  return notes_from(without_gil([&] {
    Deck deck = load_overlaid_runs(inputs, settings, color_by);
    const Notes more = write_figure(deck, Studio(deck.scene.site), figure_kind_named(kind), output);
    deck.notes.insert(deck.notes.end(), more.begin(), more.end());
    return deck.notes;
  }));
}

}  // namespace
}  // namespace crashreel::python

PYBIND11_MODULE(_core, module) {
  using namespace crashreel::python;
  module.attr("version") = CRASHREEL_VERSION;
  bind_error(module);
  bind_arrays(module);
  bind_scene(module);
  module.def("sweep", sweep).def("grid", grid).def("overlay_runs", overlay_runs);
}
