parser_sources = files('fuzz.c',
  '../../gst/base/regions/gstclpolygontext.c', '../../gst/base/regions/gstclregiontext.c',
  '../../gst/elements/dilate/gstcldilatemask.c', '../../gst/elements/mean/gstclmeanweights.c',
  '../../gst/elements/warp/gstclwarptext.c')
parser_includes = include_directories('../../gst')
parser_lib = static_library('parsers', parser_sources,
  include_directories: parser_includes, dependencies: gst_dep)

foreach name : ['parsers', 'polygon-text', 'region-text', 'warp-text']
  test(name,
    executable(name, name + '.c', link_with: parser_lib,
      include_directories: parser_includes, dependencies: [gst_check_dep, m_dep]),
    env: test_env, suite: 'text', timeout: test_timeout, depends: gstopencl)
endforeach

# CC=clang meson setup build-fuzz
# ninja -C build-fuzz tests/text/fuzz
# build-fuzz/tests/text/fuzz -max_total_time=60
if cc.get_id() == 'clang'
  fuzz_args = ['-fsanitize=fuzzer,address,undefined', '-fno-sanitize-recover=all']
  executable('fuzz', parser_sources, c_args: fuzz_args, link_args: fuzz_args,
    include_directories: parser_includes,
    dependencies: [dependency('glib-2.0'), m_dep], build_by_default: false)
endif
