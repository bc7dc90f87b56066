"""The process that draws charts. Each line that it reads is one to draw, and each that it writes is the picture.

It runs apart because the renderer holds about 100 MB, and ends its whole process on a fault.
"""

import base64
import json
import sys

import vl_convert

# Pixels to a point, which stays sharp on a 4K screen.
_SCALE = 3

if __name__ == "__main__":
    for line in sys.stdin.buffer:
        kind, spec = json.loads(line)
        if kind == "png":
            picture = vl_convert.vegalite_to_png(spec, scale=_SCALE, allowed_base_urls=[])
        else:
            picture = vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]).encode(errors="replace")
        print(base64.b64encode(picture).decode(), flush=True)
