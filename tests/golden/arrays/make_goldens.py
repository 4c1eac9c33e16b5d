"""Makes the files of images.test and archives.test, in the current directory.

Needs NumPy, Pillow, PyTorch, safetensors, ImageMagick and BART. Each image is made from the .npy
whose name its own starts with.
"""

import io
import struct
import subprocess
import zipfile
import zlib
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from safetensors.torch import save_file

random = np.random.default_rng(16)
HEIGHT, WIDTH = 18, 21  # more than one tile of 16, and no multiple of 8


def convert(source, *arguments):
    subprocess.run(["convert", "-", "-strip", *arguments], input=source, check=True)


def portable(pixels, top):
    """Netpbm's form of the pixels, which ImageMagick takes without any conversion."""
    kind, rows = (5, pixels) if pixels.ndim == 2 else (6, pixels.transpose(1, 2, 0))
    return f"P{kind} {WIDTH} {HEIGHT} {top}\n".encode() + rows.astype(">u2" if top > 255 else "u1").tobytes()


def saved(name, pixels):
    np.save(name, np.ascontiguousarray(pixels))
    return pixels


def make_images():
    tiles = ["-define", "tiff:tile-geometry=16x16"]
    rgb = portable(saved("rgb.npy", random.integers(0, 256, (3, HEIGHT, WIDTH), "uint8")), 255)
    convert(rgb, "-interlace", "PNG", "rgb_interlaced.png")
    convert(rgb, "-alpha", "set", "PNG32:rgb_alpha.png")
    convert(rgb, "-alpha", "set", "-compress", "LZW", "rgb_alpha.tif")
    convert(rgb, *tiles, "-interlace", "Plane", "-compress", "Zip", "TIFF64:rgb_planar_tiles.tif")
    for extension in ["tif", "jpg"]:
        convert(rgb, "-colorspace", "CMYK", "-resize", "8x8", f"cmyk.{extension}")

    deep = portable(saved("deep.npy", random.integers(0, 65536, (HEIGHT, WIDTH), "uint16")), 65535)
    convert(deep, "-interlace", "PNG", "deep_interlaced.png")
    convert(deep, *tiles, "-define", "tiff:endian=msb", "-compress", "Zip", "deep_big_endian_tiles.tif")
    # ImageMagick rescales 12 bits by way of 16, so NumPy unpacks what it has stored.
    convert(portable(random.integers(0, 4096, (HEIGHT, WIDTH), "uint16"), 4095), "twelve.tif")
    rows = np.unpackbits(np.fromfile("twelve.tif", "uint8", HEIGHT * 32, offset=8)).reshape(HEIGHT, -1)
    saved("twelve.npy", (rows[:, : WIDTH * 12].reshape(HEIGHT, WIDTH, 12) @ 2 ** np.arange(11, -1, -1)).astype("uint16"))

    bits = saved("bits.npy", random.integers(0, 2, (HEIGHT, WIDTH), "uint8"))
    indices, colours = random.integers(0, 11, (HEIGHT, WIDTH), "uint8"), random.integers(0, 256, (11, 3), "uint8")
    saved("palette.npy", colours[indices].transpose(2, 0, 1))
    indexed = Image.fromarray(indices)
    indexed.putpalette(colours.tobytes())
    indexed.save("palette.png", transparency=3)
    indexed.save("palette.tif")
    Image.fromarray(bits.astype(bool)).save("bits.png")
    Image.fromarray(bits.astype(bool)).save("bits.tif", compression="group4")

    first, *rest = map(Image.fromarray, saved("pages.npy", random.standard_normal((4, 3, 5), "float32")))
    first.save("pages.tif", save_all=True, append_images=rest, compression="tiff_lzw")
    first.save("uneven.tif", save_all=True, append_images=[rest[0].crop((0, 0, 2, 2))])
    first.save("pages_imagej.tif", description="ImageJ=1.54f\nimages=4\n")
    with Path("pages_imagej.tif").open("ab") as stack:
        stack.writelines(page.tobytes() for page in rest)
    indexed.save("animated.png", save_all=True, append_images=[indexed.rotate(180)])

    y, x = np.mgrid[:HEIGHT, :WIDTH]
    smooth = saved("smooth.npy", np.array([60 + 6 * x, 220 - 7 * y, 90 + 2 * (x + y)], "uint8"))
    convert(portable(smooth, 255), "-quality", "98", "smooth.jpg")
    convert(portable(smooth, 255), "-quality", "98", "-interlace", "JPEG", "smooth_progressive.jpg")
    Image.fromarray(smooth.transpose(1, 2, 0)).convert("YCbCr").save("smooth.tif", compression="jpeg", quality=98)

    claiming = bytearray(Path("bits.png").read_bytes())
    claiming[16:24] = struct.pack(">II", 900_000, 900_000)
    claiming[29:33] = struct.pack(">I", zlib.crc32(claiming[12:29]))
    Path("claiming.png").write_bytes(claiming)


def zipped(name, members):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        for member, content in members.items():
            archive.writestr(zipfile.ZipInfo(member), content)


def make_archives():
    x = saved("x.npy", random.standard_normal((3, 4, 2), "float32"))
    y = saved("y.npy", random.integers(-9, 9, (5, 2), "int16"))
    np.savez("stored.npz", x)
    np.savez_compressed("compressed.npz", x=x, y=np.asfortranarray(y))
    np.savez_compressed("zeros.npz", np.zeros(2**24, "float32"))
    np.savez("objects.npz", np.array([{}], object))
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, {"descr": "<f8", "fortran_order": False, "shape": (2**40,)})
    zipped("claiming.npz", {"x.npy": header.getvalue()})
    zipped("book.xlsx", {"[Content_Types].xml": "", "xl/workbook.xml": ""})
    zipfile.ZIP64_LIMIT = 1
    np.savez_compressed("zip64.npz", y=y, x=x)

    half = torch.from_numpy(x).bfloat16()
    saved("half.npy", half.float().numpy())
    tensors = {"x": torch.from_numpy(x), "layer.y": torch.from_numpy(y), "layer.half": half}
    save_file({**tensors, "tiny": half.to(torch.float8_e4m3fn)}, "model.safetensors", {"format": "pt"})
    torch.save(torch.zeros(1), "model.pt")

    # BART's own tools make 1 + i·index along axis 0, times the index along axis 2.
    for command in ["index 0 3 a", "index 2 4 b", "ones 1 3 c", "saxpy 1i a c d", "fmac d b product"]:
        subprocess.run(["bart", *command.split()], check=True)
    for scratch in Path().glob("[a-d].*"):
        scratch.unlink()
    saved("product.npy", ((1 + 1j * np.arange(3))[:, None, None] * np.arange(4)).astype("complex64"))


make_images()
make_archives()
