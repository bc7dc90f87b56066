"""The encodings on offer, by the names that people know them by."""

import codecs
from contextlib import suppress

ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_16_be": "UTF-16 (big-endian)",
    "cp1252": "Western (Windows)",
    "mac_roman": "Western (Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp874": "Thai",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Chinese (GB)",
    "big5": "Chinese (Big5)",
    "cp949": "Korean",
}


def encoding_name(codec: str) -> str:
    """Any spelling of a codec, such as utf8, gives the same name."""
    with suppress(LookupError):
        wanted = codecs.lookup(codec).name
        return next((name for known, name in ENCODINGS.items() if codecs.lookup(known).name == wanted), wanted.upper())
    return codec
