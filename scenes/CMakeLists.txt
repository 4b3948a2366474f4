add_layer(scenes)
target_link_libraries(scenes
  PUBLIC Eigen3::Eigen fmt::fmt TBB::tbb Boost::headers meshoptimizer::meshoptimizer
  PRIVATE CGAL::CGAL PkgConfig::erfa PkgConfig::geos PkgConfig::pango $<LINK_ONLY:PkgConfig::highway_sort>)
