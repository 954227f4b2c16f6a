# Each directory adds its plain sources and its kernels, which are compiled once per instruction set.
core_sources = []
kernel_sources = []
core_libraries = [cc.find_library('m', required: false)]

# These are archives, so only a program that integrates normals takes anything from them.
fftw = dependency('fftw3f', required: get_option('fft').enable_if(get_option('files')))
if fftw.found()
  # By name, as a static dependency() would link libm statically too.
  foreach name : ['fftw3f_threads', 'fftw3f']
    core_libraries += cc.find_library(name, static: true, dirs: fftw.get_variable('libdir'))
  endforeach
  core_libraries += [fftw.partial_dependency(compile_args: true), dependency('threads')]
endif

subdir('base')
subdir('simd')
subdir('settings')
subdir('raster')
subdir('normals')
subdir('height')
subdir('plan')
subdir('tools')
subdir('render')
subdir('preview')

kernels = []
foreach name, flags : instruction_sets
  kernels += static_library(
    'kernels-' + name,
    kernel_sources,
    c_args: flags + ['-DNFH_ISA_NAME=' + name, '-Wno-psabi'],
    c_pch: '../pch/intrinsics.h',
    pic: true,
  )
endforeach

core = declare_dependency(
  link_with: static_library(
    'core',
    core_sources,
    link_whole: kernels,
    dependencies: core_libraries,
    pic: true,
  ),
  include_directories: '.',
  dependencies: core_libraries,
)

if get_option('files')
  gio = declare_dependency(
    compile_args: '-DGETTEXT_PACKAGE="@0@"'.format(meson.project_name()),
    dependencies: [dependency('gio-2.0', include_type: 'system'), dependency('intl')],
  )
  # Needs no codec library, so that a program can report errors without loading any.
  errors = declare_dependency(
    link_with: static_library('errors', 'io/error.c', dependencies: [core, gio], pic: true),
    dependencies: [core, gio],
  )
  subdir('io')
  subdir('presets')
  subdir('export')
  subdir('cli')
endif
