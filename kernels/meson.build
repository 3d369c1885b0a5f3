# Embeds the kernels as C strings. Meson reconfigures when one of them changes.

kernel_files = [
  'bilateral/bilateral-cpu.cl',
  'bilateral/bilateral-gpu.cl',
  'bilateral/bilateral.cl',
  'bilateral/bilateral.h',
  'common/copy-cpu.cl',
  'common/copy-gpu.cl',
  'common/plane.cl',
  'common/plane.h',
  'common/portability.cl',
  'common/restore-cpu.cl',
  'common/restore-gpu.cl',
  'common/restore.cl',
  'common/swap-cpu.cl',
  'common/swap-gpu.cl',
  'common/vectors-cpu.cl',
  'dilate/dilate-cpu.cl',
  'dilate/dilate-gpu.cl',
  'dilate/dilate.cl',
  'dilate/dilate.h',
  'mean/axis-cpu.cl',
  'mean/axis-gpu.cl',
  'mean/axis.cl',
  'mean/box-cpu.cl',
  'mean/box-gpu.cl',
  'mean/box-large-gpu.cl',
  'mean/box-small-gpu.cl',
  'mean/box-sums-gpu.cl',
  'mean/box.cl',
  'mean/channel.cl',
  'mean/mean.h',
  'mean/packs-cpu.cl',
  'mean/packs-gpu.cl',
  'mean/packs.cl',
  'mean/time.cl',
  'rotate/area.cl',
  'rotate/bars.cl',
  'rotate/interpolate.cl',
  'rotate/patch-cpu.cl',
  'rotate/patch-gpu.cl',
  'rotate/pixels-cpu.cl',
  'rotate/pixels.cl',
  'rotate/rotate-by-alpha.cl',
  'rotate/rotate-cpu.cl',
  'rotate/rotate-gpu.cl',
  'rotate/rotate.h',
  'rotate/shrink-by-alpha.cl',
  'rotate/shrink-cpu.cl',
  'rotate/shrink-gpu.cl',
  'rotate/tile.cl',
]

entries = []
foreach name : kernel_files
  text = import('fs').read(name).replace('\\', '\\\\').replace('"', '\\"')
  text = text.replace('??', '?\\?').replace('\n', '\\n"\n    "')
  entries += '  { "' + name + '",\n    "' + text + '" },'
endforeach

embedded_kernels = configure_file(
  input: 'embedded.c.in',
  output: 'embedded.c',
  configuration: {'entries': '\n'.join(entries)})
