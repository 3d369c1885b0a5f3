plugin_build_dir = meson.current_build_dir()

plugin_includes = include_directories('.', '..')

plugin_sources = files(
  'base/filter/gstclallocation.c',
  'base/filter/gstclconfiguring.c',
  'base/filter/gstcldrawing.c',
  'base/filter/gstclfilter.c',
  'base/filter/gstclmessages.c',
  'base/filter/gstclmeta.c',
  'base/filter/gstclproperties.c',
  'base/filter/gstclsettings.c',
  'base/filter/gstclstreaming.c',
  'base/filter/gstclwaiting.c',
  'base/geometry/gstclaffine.c',
  'base/geometry/gstclmapping.c',
  'base/memory/gstclbufferpool.c',
  'base/memory/gstclframe.c',
  'base/memory/gstclinput.c',
  'base/memory/gstclmemory.c',
  'base/regions/gstclregion.c',
  'base/regions/gstclregionmask.c',
  'base/regions/gstclregions.c',
  'base/regions/gstclregiontext.c',
  'base/regions/gstclregionwindows.c',
  'base/resampling/gstclcolour.c',
  'base/resampling/gstclresampler.c',
  'base/resampling/gstcltaps.c',
  'base/resampling/gstcltiles.c',
  'cl/compiling/gstclcache.c',
  'cl/compiling/gstclcompiler.c',
  'cl/compiling/gstclhelper.c',
  'cl/compiling/gstclkernels.c',
  'cl/compiling/gstclpocl.c',
  'cl/compiling/gstclprogram.c',
  'cl/compiling/gstclsource.c',
  'cl/device/gstcldevice.c',
  'cl/device/gstcldiscovery.c',
  'cl/device/gstcldivision.c',
  'cl/device/gstcldriverlock.c',
  'cl/device/gstclerror.c',
  'cl/device/gstclexit.c',
  'cl/device/gstclhoststate.c',
  'cl/device/gstclreporter.c',
  'cl/memory/gstclblock.c',
  'cl/memory/gstclexternal.c',
  'cl/memory/gstclidle.c',
  'cl/memory/gstclpicture.c',
  'cl/memory/gstclstorage.c',
  'cl/queueing/gstclcommand.c',
  'cl/queueing/gstclfence.c',
  'cl/queueing/gstcllaunch.c',
  'cl/queueing/gstcllauncher.c',
  'cl/queueing/gstclpasses.c',
  'cl/queueing/gstclresults.c',
  'cl/queueing/gstclstream.c',
  'elements/bilateral/gstclbilateral.c',
  'elements/convert/gstclconvert.c',
  'elements/convert/gstclconvertcaps.c',
  'elements/convert/gstclconvertcolour.c',
  'elements/convert/gstclconvertsize.c',
  'elements/denoise/gstcldenoise.c',
  'elements/denoise/gstcldenoisestages.c',
  'elements/dilate/gstcldilate.c',
  'elements/dilate/gstcldilatecpu.c',
  'elements/dilate/gstcldilategpu.c',
  'elements/dilate/gstcldilatemask.c',
  'elements/dilate/gstcldilatescratch.c',
  'elements/dilate/gstcldilatesteps.c',
  'elements/kernel/gstclkernel.c',
  'elements/kernel/gstclkernelcode.c',
  'elements/kernel/gstclkernelshade.c',
  'elements/mean/gstclmean.c',
  'elements/mean/gstclmeanbox.c',
  'elements/mean/gstclmeangaussian.c',
  'elements/mean/gstclmeanmessage.c',
  'elements/mean/gstclmeanpixel.c',
  'elements/mean/gstclmeanproperties.c',
  'elements/mean/gstclmeantime.c',
  'elements/mean/gstclmeanweights.c',
  'elements/mean/gstclmeanzones.c',
  'elements/rotate/gstclrotate.c',
  'elements/rotate/gstclrotatecaps.c',
  'elements/rotate/gstclrotategeometry.c',
  'elements/rotate/gstclrotateproperties.c',
  'elements/rotate/gstclrotateshrink.c',
  'elements/rotate/gstclrotatetags.c',
  'elements/rotate/gstclrotatetiles.c',
  'elements/rotate/gstclrotatewarp.c',
  'elements/transfer/gstclbridge.c',
  'elements/transfer/gstclcuda.c',
  'elements/transfer/gstcldownload.c',
  'elements/transfer/gstcltransfer.c',
  'elements/transfer/gstclupload.c',
  'plugin.c',
)

plugin_install_dir = get_option('libdir') / 'gstreamer-1.0'

# The plugin looks for it in its own folder.
compile_helper = executable('gst-cl-compile',
  'cl/compiling/gst-cl-compile.c',
  'cl/compiling/gstclcache.c',
  'cl/compiling/gstclcompiler.c',
  'cl/compiling/gstclhelper.c',
  'cl/compiling/gstclpocl.c',
  'cl/device/gstcldiscovery.c',
  'cl/device/gstclerror.c',
  include_directories: plugin_includes,
  dependencies: [dependency('glib-2.0'), opencl_dep],
  install: get_option('default_library') != 'static',
  install_dir: plugin_install_dir)

package = configuration_data()
package.set_quoted('PACKAGE', meson.project_name())
package.set_quoted('VERSION', meson.project_version())
package.set_quoted('GST_PACKAGE_NAME', get_option('package-name'))
package.set_quoted('GST_PACKAGE_ORIGIN', get_option('package-origin'))
configure_file(output: 'package.h', configuration: package)

gstopencl = library('gstopencl', plugin_sources, embedded_kernels,
  include_directories: plugin_includes,
  dependencies: [gst_dep, gst_base_dep, gst_video_dep, opencl_dep, m_dep,
    dl_dep, analytics_dep],
  gnu_symbol_visibility: 'hidden',
  link_depends: compile_helper,
  install: true,
  install_dir: plugin_install_dir)

# For applications that link the plugin and call GST_PLUGIN_STATIC_REGISTER.
gstopencl_dep = declare_dependency(link_with: gstopencl, dependencies: gst_dep)
meson.override_dependency('gstopencl', gstopencl_dep)
if get_option('default_library') == 'static'
  import('pkgconfig').generate(gstopencl,
    description: 'GStreamer video filters that run on OpenCL devices',
    requires: gst_dep,
    install_dir: plugin_install_dir / 'pkgconfig')
endif
