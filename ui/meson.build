window_sources = files(
  'form/controls.c',
  'form/conversion.c',
  'form/file-options.c',
  'form/file-table.c',
  'form/form.c',
  'form/history.c',
  'form/layer-combo.c',
  'form/material.c',
  'form/presets.c',
  'form/strength.c',
  'initial-values.c',
  'window.c',
)
subdir('viewer')
window_sources += import('gnome').compile_resources(
  'layouts',
  'layouts/layouts.gresource.xml',
  source_dir: 'layouts',
  c_name: 'nfh_layouts',
  extra_args: '--internal',
)

# An unresolved symbol would otherwise fail only when a dialog is opened.
module_link_arguments = cc.get_supported_link_arguments('-Wl,--no-undefined')
if host_machine.system() == 'linux'
  # The archives of FFTW and libjpeg are not position-independent unless their symbols are local.
  module_link_arguments += ['-Wl,--exclude-libs,ALL', '-Wl,--wrap=stderr']
  window_sources += files('stderr-copy.c')
endif

dialogs = shared_module(
  dialogs_name,
  window_sources,
  c_pch: '../pch/libgimpui.h',
  include_directories: '.',
  dependencies: [plug_in_base, export, dependency('gimpui-3.0', include_type: 'system')],
  link_args: module_link_arguments,
  name_prefix: '',
  install: true,
  install_dir: plug_in_directory,
)
