export_sources = files(
  'conversion.c',
  'engines.c',
  'file-job.c',
  'file-names.c',
  'gltf.c',
  'material-maps.c',
  'material.c',
  'output.c',
  'scan.c',
  'source.c',
  'texture-sets.c',
)
export_dependencies = [io, presets]
export = declare_dependency(
  link_with: static_library(
    'export',
    export_sources,
    c_pch: '../../pch/libgio.h',
    dependencies: export_dependencies,
    pic: true,
  ),
  dependencies: export_dependencies,
)
