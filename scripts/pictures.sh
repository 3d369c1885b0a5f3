#!/usr/bin/env bash
# Makes the before and after pictures in docs/pictures/ from the demo's scene.
# SPDX-License-Identifier: LGPL-2.1-or-later
set -euo pipefail

# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

width=400
height=300
# The compositor refuses caps that lack a field which its first input has fixed.
caps=video/x-raw,format=Y444,width=$width,height=$height
caps+=,interlace-mode=progressive,pixel-aspect-ratio=1/1
# Each picture is the last of this many frames, so that a history has filled.
frames=80
to_jpeg=(videoconvert ! 'video/x-raw,format=RGB' ! videoconvert !
  'video/x-raw,format=I420,colorimetry=1:4:0:0' !
  jpegenc quality=80 ! multifilesink)
examples=../examples
original=identity
fisheye='clwarp lens=fisheye mount=ceiling output-width=400 output-height=300'

# picture NAME COLUMNS FILTERS...: the original, then a labelled tile for each.
picture() {
  local name=$1 columns=$2 index=0 filters label tiles=() places=() words

  for filters in "$original" "${@:3}"; do
    label=${filters/#"$original"/original}
    label=${label/location=*\//location=}
    label=${label%% ! *}
    label=${label/$fisheye/clwarp …}
    read -ra words <<<"$filters"
    tiles+=(input. ! queue ! "${words[@]}" ! textoverlay "text=$label"
      'font-desc=Sans 18' valignment=top halignment=left line-alignment=left
      xpad=8 ypad=8 shaded-background=true shading-value=200 ! "grid.sink_$index")
    places+=("sink_$index::xpos=$((index % columns * (width + 4)))"
      "sink_$index::ypos=$(((height + 4) * (index / columns)))")
    index=$((index + 1))
  done

  gst-launch-1.0 -q "${scene[@]}" ! identity "eos-after=$frames" ! "${before[@]}" ! \
    videoconvert ! "$caps" ! tee name=input \
    "${tiles[@]}" compositor name=grid background=white "${places[@]}" ! \
    "${to_jpeg[@]}" "location=$name.jpg"
}

require_packages "${build_packages[@]}" "${stock_packages[@]}" \
  gstreamer1.0-x fonts-dejavu-core
require_driver
configure "$build"
meson compile -C "$build" gstopencl gst-cl-demo
export GST_PLUGIN_PATH=$build/gst
mapfile -t scene < <("$build/demo/gst-cl-demo" --scene | xargs -n 1)
mkdir -p "$root/docs/pictures"
cd "$root/docs/pictures"

video=$build/overview.webm
"$build/demo/gst-cl-demo" --output "$video"
gst-launch-1.0 -q filesrc "location=$video" ! matroskademux ! vp8dec ! \
  identity eos-after=260 ! "${to_jpeg[@]}" location=overview.jpg

before=(identity)
picture cldenoise 2 cldenoise
picture clbilateral 2 'clbilateral sigma-spatial=3 sigma-range=30'
before=(cldenoise)
picture clkernel 2 "clkernel location=$examples/"{sharpen,sobel,pixelate}.cl
picture clrotate 2 'clrotate degrees=17' 'clrotate degrees=17 size-mode=zoom' \
  'clrotate degrees=17 off-edge-pixels=wrap'
picture clconvert 2 "clconvert crop=103,168,104,78 ! $caps" \
  "clconvert crop=103,168,104,78 interpolation=nearest ! $caps" \
  "clconvert crop=40,110,320,130 ! $caps"
picture cldilate 2 'cldilate kernel-width=7' \
  'cldilate operation=erode kernel-width=7' 'cldilate operation=gradient'
picture clmean 2 'clmean kernel-width=15' 'clmean mode=time frames=16' \
  'clmean mode=column'
picture clredact 2 'clredact region=274,170,80,80' \
  'clredact method=pixelate region=274,170,80,80' \
  'clredact method=fill region-polygon=0,0.4,1,0,0,0'
before=(clconvert ! 'video/x-raw,format=RGBx,width=1600,height=1200' !
  clkernel "location=$root/scripts/room.cl")
frames=2 caps=${caps/,width=$width,height=$height/}
original="clconvert ! $caps,width=$width,height=$height"
picture clwarp 2 "$fisheye tilt=10" "$fisheye pan=135 tilt=15 fov=70" \
  "$fisheye view=panorama fov=120"
