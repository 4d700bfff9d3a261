//! Polygon, CMS, DMOJ and Hydro folders.
