io_sources = files(
  'band-pipeline.c',
  'dds/decode.c',
  'dds/encode.c',
  'dds/header.c',
  'decoder.c',
  'encoder.c',
  'formats/bmp.c',
  'formats/gif.c',
  'formats/hdr.c',
  'formats/jpeg.c',
  'formats/pcx.c',
  'formats/pnm.c',
  'formats/raw.c',
  'formats/tga.c',
  'geodesy.c',
  'packed-pixels.c',
  'pixel-store.c',
  'png/decode.c',
  'png/deflate.c',
  'png/encode.c',
  'read.c',
  'staged-file.c',
  'thread-pool.c',
  'write.c',
)
io_kernel_sources = files(
  'dds/bc1.kernel.c',
  'dds/bc4.kernel.c',
  'dds/mipmap.kernel.c',
  'png/filter.kernel.c',
  'samples.kernel.c',
)
io_dependencies = [
  errors,
  dependency('gmodule-no-export-2.0', include_type: 'system'),
  # Its shared library has another name from one distribution to the next.
  dependency('libjpeg', include_type: 'system', static: true),
  dependency('zlib', include_type: 'system'),
]

# Only the C library of OpenEXR, whose name has the version as a suffix.
openexr = dependency('OpenEXR', version: '>=3.1', include_type: 'system')
openexr_name = 'OpenEXRCore' + openexr.get_variable('libsuffix', default_value: '-3_1')
openexr_core = [
  openexr.partial_dependency(compile_args: true, includes: true),
  cc.find_library(openexr_name, dirs: openexr.get_variable('libdir', default_value: '/')),
]
codecs = {
  'exr': [files('exr/decode.c', 'exr/encode.c'), openexr_core],
  'isal': [files('png/deflate-isal.c'), dependency('libisal', include_type: 'system')],
  'tiff': [
    files('tiff/decode.c', 'tiff/directory.c', 'tiff/encode.c', 'tiff/stream.c'),
    dependency('libtiff-4', version: '>=4.5', include_type: 'system'),
  ],
}

# See codec-module.h. Fuzzers and the TSan annotations cover only what is in the executable.
is_instrumented = get_option('fuzz') or get_option('b_sanitize').contains('thread')
use_codec_modules = host_machine.system() == 'linux' and not is_instrumented
io_arguments = ['-D_DEFAULT_SOURCE', use_codec_modules ? '-DNFH_USE_CODEC_MODULES' : []]
io_sources += use_codec_modules ? files('codec-module.c') : []
foreach name, codec : use_codec_modules ? {} : codecs
  io_sources += codec[0]
  io_dependencies = [codec[1], io_dependencies]
endforeach

io_kernels = []
foreach name, flags : instruction_sets
  io_kernels += static_library(
    'io-kernels-' + name,
    io_kernel_sources,
    c_args: flags + ['-DNFH_ISA_NAME=' + name, '-Wno-psabi'],
    c_pch: '../../pch/intrinsics.h',
    include_directories: '..',
    pic: true,
  )
endforeach
io = declare_dependency(
  compile_args: io_arguments,
  link_with: static_library(
    'io',
    io_sources,
    c_args: io_arguments,
    c_pch: '../../pch/libgio.h',
    link_whole: io_kernels,
    dependencies: io_dependencies,
    pic: true,
  ),
  dependencies: io_dependencies,
)

codec_modules = []
foreach name, codec : use_codec_modules ? codecs : {}
  codec_modules += shared_module(
    'nfh-' + name,
    codec[0],
    dependencies: [io, codec[1]],
    name_prefix: '',
    install: true,
    install_dir: 'lib' / meson.project_name(),
    install_rpath: '$ORIGIN',
  )
endforeach
