#include "crashreel/formats/tapes/node_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "crashreel/formats/files/gzip.hpp"
#include "crashreel/formats/files/input_file.hpp"
#include "crashreel/formats/tables/cells.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/formats/tapes/nodout.hpp"
#include "crashreel/formats/tapes/unit_choice.hpp"

namespace crashreel {
namespace {

/// Sorts rows by their node, in SI units and ISO axes.
class NodeCollector {
 public:
  explicit NodeCollector(const NodeOptions& options) : options_(options) {
    for (const Given<std::string>& id : options.ids) index_of(id.value);
  }

  [[nodiscard]] bool wants(std::string_view id) const {
    return options_.ids.empty() || indices_.contains(id);
  }

  void add(std::string_view id, double time, Vec3 position, const Source& source) {
    NodeTrack& node = nodes_[index_of(id)];
    time += options_.time_offset;
    if (node.times.empty()) node.source = source;
    if (!node.times.empty() && time <= node.times.back()) {
      if (time == node.times.back()) return;
      throw Error(source, fmt::format("time runs backwards for node {}", excerpt(id)),
                  "Put each node's rows in order of time.");
    }
    if (!(position.cwiseAbs().maxCoeff() <= 1e8 && std::abs(time) <= 1e11)) {
      throw Error(source, "a time or a coordinate is beyond belief", "Check it, and its unit.");
    }
    if (options_.sae) position.tail<2>() *= -1;
    node.times.push_back(time);
    node.positions.push_back(position);
  }

  std::vector<NodeTrack> finish(const std::string& file) {
    for (const auto& [id, source] : options_.ids) {
      if (!nodes_[index_of(id)].times.empty()) continue;
      throw Error(source, fmt::format("{} has no node {}", file, excerpt(id)),
                  "Name only nodes that the file records.");
    }
    return std::move(nodes_);
  }

 private:
  std::size_t index_of(std::string_view id) {
    const auto found = indices_.find(id);
    if (found != indices_.end()) return found->second;
    nodes_.emplace_back();
    return indices_.emplace(id, nodes_.size() - 1).first->second;
  }

  const NodeOptions& options_;
  std::map<std::string, std::size_t, std::less<>> indices_;
  std::vector<NodeTrack> nodes_;
};

double unstated_factor(const UnitChoice& units, Quantity quantity, const NodeOptions& options) {
  const std::optional<Unit> unit = units.of(quantity);
  return unit ? unit->factor : options.fallback_unit;
}

void collect_nodout(std::string_view text, const std::string& file, const NodeOptions& options,
                    NodeCollector& nodes) {
  if (options.ids.empty()) {
    throw Error(options.named_at, "a nodout file may hold nodes of the vehicle too",
                "List those of the barrier, as in nodes = [101, 102, 103].");
  }
  const UnitChoice units({}, options.units, "");
  const double metres = unstated_factor(units, Quantity::length, options);
  const double seconds = unstated_factor(units, Quantity::time, options);
  double now = 0;
  scan_nodout(
      text, file, [&](double time, const Source&) { now = time * seconds; },
      [&](const NodoutLine& line) {
        if (nodes.wants(line.id()))
          nodes.add(line.id(), now, line.position() * metres, line.source);
      });
}

void collect_node_table(std::string_view text, const std::string& file, const NodeOptions& options,
                        NodeCollector& nodes) {
  Table table = parse_table(text, file);
  table.even_rows = true;
  const Source header{file, std::max<std::size_t>(table.header_line, 1)};
  const UnitChoice units({}, options.units, "");
  std::vector<ColumnRequest> wanted;
  std::vector<double> factors;
  for (const std::string_view names : {"id node node_id nid", "time t", "x", "y", "z"}) {
    const std::optional<std::size_t> column = find_any_column(table, names);
    if (!column && names == "z") break;
    if (!column) {
      throw Error(header, fmt::format("there is no column headed {}", words_of(names).front()),
                  "Head the barrier's motion time, id, x, y and perhaps z, with a row for each "
                  "point at each time.");
    }
    const bool is_id = wanted.empty();
    wanted.push_back({*column, is_id ? Cell::text : Cell::number});
    if (is_id) continue;
    const Quantity quantity = factors.empty() ? Quantity::time : Quantity::length;
    const std::string& stated = table.headings[*column].unit;
    if (stated.empty()) {
      factors.push_back(unstated_factor(units, quantity, options));
    } else {
      const Unit unit = checked_unit(quantity, stated, header);
      units.check_against(unit, header);
      factors.push_back(unit.factor);
    }
  }
  const Rows rows = read_rows(table, wanted);
  Source source{file};
  for (std::size_t row = 0; row < rows.lines.size(); ++row) {
    const std::string_view id = rows.columns[0].texts[row];
    if (!nodes.wants(id)) continue;
    const auto value = [&](std::size_t k) {
      return k < factors.size() ? factors[k] * rows.columns[k + 1].numbers[row] : 0;
    };
    source.line = rows.lines[row];
    nodes.add(id, value(0), {value(1), value(2), value(3)}, source);
  }
}

}  // namespace

NodeFile read_node_file(const std::filesystem::path& path, const NodeOptions& options) {
  const InputFile input(path, options.named_at);
  NodeCollector collector(options);
  const Unpacked text = gunzip(input.bytes(), path.string());
  (is_nodout(text.bytes) ? collect_nodout : collect_node_table)(text.bytes, path.string(), options,
                                                                collector);
  NodeFile file{collector.finish(path.string()), {path}};
  if (file.nodes.empty())
    throw Error({path.string()}, "there are no rows", "Give the nodes' rows.");
  const std::vector<double>& times = file.nodes.front().times;
  file.notes.push_back(fmt::format(
      "{}: {} {} of a barrier, from {:.6g} s to {:.6g} s", path.filename().string(),
      file.nodes.size(), file.nodes.size() == 1 ? "node" : "nodes", times.front(), times.back()));
  return file;
}

}  // namespace crashreel
