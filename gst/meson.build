plugin_build_dir = meson.current_build_dir()

plugin_includes = include_directories('.', '..')

plugin_sources = files(
  'base/gstclallocation.c',
  'base/gstclbufferpool.c',
  'base/gstclconfiguring.c',
  'base/gstcldrawing.c',
  'base/gstclfilter.c',
  'base/gstclframe.c',
  'base/gstclinput.c',
  'base/gstclmemory.c',
  'base/gstclmessages.c',
  'base/gstclmeta.c',
  'base/gstclproperties.c',
  'base/gstclregion.c',
  'base/gstclregionmask.c',
  'base/gstclregions.c',
  'base/gstclregiontext.c',
  'base/gstclregionwindows.c',
  'base/gstclsettings.c',
  'base/gstclstreaming.c',
  'base/gstclwaiting.c',
  'cl/gstclblock.c',
  'cl/gstclcache.c',
  'cl/gstclcommand.c',
  'cl/gstclcompiler.c',
  'cl/gstcldevice.c',
  'cl/gstcldiscovery.c',
  'cl/gstcldivision.c',
  'cl/gstcldriverturn.c',
  'cl/gstclerror.c',
  'cl/gstclexit.c',
  'cl/gstclexternal.c',
  'cl/gstclfence.c',
  'cl/gstclhelper.c',
  'cl/gstclhoststate.c',
  'cl/gstclidle.c',
  'cl/gstclkernels.c',
  'cl/gstcllaunch.c',
  'cl/gstcllauncher.c',
  'cl/gstclpocl.c',
  'cl/gstclprogram.c',
  'cl/gstclreporter.c',
  'cl/gstclresults.c',
  'cl/gstclsource.c',
  'cl/gstclstorage.c',
  'cl/gstclstream.c',
  'elements/bilateral/gstclbilateral.c',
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
  'elements/mean/gstclmeanaxis.c',
  'elements/mean/gstclmeanbox.c',
  'elements/mean/gstclmeanchannel.c',
  'elements/mean/gstclmeandifference.c',
  'elements/mean/gstclmeanlines.c',
  'elements/mean/gstclmeanmessage.c',
  'elements/mean/gstclmeanproperties.c',
  'elements/mean/gstclmeantime.c',
  'elements/mean/gstclmeanweights.c',
  'elements/mean/gstclmeanzones.c',
  'elements/rotate/gstclrotate.c',
  'elements/rotate/gstclrotatecaps.c',
  'elements/rotate/gstclrotategeometry.c',
  'elements/rotate/gstclrotatemeta.c',
  'elements/rotate/gstclrotateproperties.c',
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
compile_helper = executable('gst-cl-compile', 'cl/gst-cl-compile.c',
  'cl/gstclcache.c', 'cl/gstclcompiler.c', 'cl/gstcldiscovery.c', 'cl/gstclerror.c',
  'cl/gstclhelper.c', 'cl/gstclpocl.c',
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
