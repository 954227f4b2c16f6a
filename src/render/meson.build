core_sources += files(
  'mesh.c',
  'scene.c',
  'texture.c',
  'view-2d.c',
  'view-3d.c',
)
kernel_sources += files(
  'texture.kernel.c',
  'view-2d.kernel.c',
  'view-3d.kernel.c',
)
