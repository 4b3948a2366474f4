#pragma once

// Warnings about a survey. They quote the file's own coordinates and line numbers.

#include "crashreel/formats/terrain/survey.hpp"

namespace crashreel {

/// Keeps the first of the points at each place, and notes those whose heights differ. With faces,
/// which may make a wall, only equal points become one. The survey's numbers are the file's times
/// `scale`. A scan is left to the triangulation, since its repeats are only noise and rounding.
void merge_repeats(Survey& survey, const Vec3& scale);

/// Notes points that are far from all their neighbours' heights, or far from all other points.
/// `tin` starts with the survey's points, and its heights times `exaggeration` are in its plan's
/// unit.
void note_lone_points(const Tin& tin, const Vec3& scale, double exaggeration, Survey& survey);

}  // namespace crashreel
