# Embeds the kernels as C strings. Meson reconfigures when one of them changes.

kernel_files = [
  'bilateral-cpu.cl',
  'bilateral-gpu.cl',
  'bilateral.cl',
  'box-cpu.cl',
  'box-gpu.cl',
  'box-small-gpu.cl',
  'box.cl',
  'copy-cpu.cl',
  'copy-gpu.cl',
  'dilate-cpu.cl',
  'dilate-gpu.cl',
  'dilate.cl',
  'features.cl',
  'mean-axis-cpu.cl',
  'mean-axis-gpu.cl',
  'mean-axis.cl',
  'mean-channel.cl',
  'mean-runs-cpu.cl',
  'mean-runs-gpu.cl',
  'mean-time.cl',
  'mean.cl',
  'plane-cpu.cl',
  'plane.cl',
  'rotate-cpu.cl',
  'rotate-gpu.cl',
  'rotate-tile-cpu.cl',
  'rotate-tile-gpu.cl',
  'rotate-tile.cl',
  'rotate.cl',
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
