gegl = dependency('gegl-0.4', version: '>=0.4.58', include_type: 'system')
gimp = dependency('gimp-3.0', version: '>=3.0', include_type: 'system')

hosts_shared = declare_dependency(
  link_with: static_library(
    'shared',
    files('gegl/adapter.c', 'gegl/config.c', 'gegl/operations.c'),
    dependencies: [core, gegl],
    pic: true,
  ),
  include_directories: '.',
  dependencies: [core, gegl, dependency('intl')],
)

if get_option('system')
  plug_ins_directory = gimp.get_variable('gimplibdir') / 'plug-ins'
  operations_directory = gegl.get_variable('pluginsdir')
  operation_locale_directory = get_option('prefix') / get_option('localedir')
else
  user_directories = run_command('user-directories', gimp.version(), check: true).stdout().splitlines()
  plug_ins_directory = user_directories[0] / 'plug-ins'
  operations_directory = user_directories[1] / 'gegl-0.4' / 'plug-ins'
  operation_locale_directory = user_directories[1] / 'locale'
endif
plug_in_directory = plug_ins_directory / meson.project_name()

operation_name = 'nfh-' + meson.project_name()
operation = shared_module(
  operation_name,
  files(
    'operation/module.c',
    'operation/normal-from-height.c',
    'operation/properties.c',
    'operation/render.c',
  ),
  c_args: [
    '-DGETTEXT_PACKAGE="@0@"'.format(operation_name),
    get_option('system') ? '-DNFH_SYSTEM_INSTALL' : [],
  ],
  dependencies: hosts_shared,
  name_prefix: '',
  install: true,
  install_dir: operations_directory,
)

dialogs_name = meson.project_name() + '-dialogs'

# The executable and its module of dialogs each link what they use of this.
common_sources = files(
  'common/conversion-config.c',
  'common/dialog.c',
  'common/drawable-source.c',
  'common/editable-filter.c',
  'common/material-config.c',
  'common/palette.c',
  'common/pixel-scale.c',
  'common/preview-options.c',
  'common/raw-values.c',
  'common/scratch.c',
  'procedures/arguments.c',
)
plug_in_base = declare_dependency(
  link_with: static_library(
    'plug-in',
    common_sources,
    c_args: '-DNFH_DIALOGS_MODULE="@0@"'.format(dialogs_name),
    c_pch: '../pch/libgimp.h',
    dependencies: [hosts_shared, gimp, errors, io],
    pic: true,
  ),
  dependencies: [
    hosts_shared,
    gimp,
    errors,
    io,
    presets,
    dependency('gmodule-no-export-2.0', include_type: 'system'),
  ],
)

plug_in_sources = files(
  'apply/commit.c',
  'apply/filter.c',
  'apply/memory-limit.c',
  'apply/new-items.c',
  'apply/prepare.c',
  'apply/request.c',
  'apply/stage.c',
  'apply/whole-layers.c',
  'procedures/commands.c',
  'procedures/convert-files.c',
  'procedures/export-material.c',
  'procedures/export-exr.c',
  'procedures/last-export.c',
  'procedures/main.c',
  'procedures/procedure.c',
  'procedures/view-normal-map.c',
)
plug_in = executable(
  meson.project_name(),
  plug_in_sources,
  windows_manifest,
  c_args: '-D_GNU_SOURCE', # For prlimit().
  c_pch: '../pch/libgimp.h',
  dependencies: [plug_in_base, export],
  win_subsystem: 'windows',
  install: true,
  install_dir: plug_in_directory,
)

# The plug-in directory is self-contained, so it has its own copy of each codec module.
plug_in_codec_modules = []
foreach module : codec_modules
  plug_in_codec_modules += shared_module(
    module.name(),
    objects: module.extract_all_objects(recursive: false),
    dependencies: [io, codecs[module.name().split('-')[1]][1]],
    name_prefix: '',
    install: true,
    install_dir: plug_in_directory,
    install_rpath: '$ORIGIN',
  )
endforeach
