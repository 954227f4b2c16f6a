"""nfh material --engine gltf, checked by Khronos's validator and by reading the file back."""

import json
import struct
import subprocess
import unittest
from pathlib import Path

import numpy as np

from cli_case import (TOP, CliCase, decode_image, list_files, make_terrain, read_image,
                      write_image)


class Glb:
    def __init__(self, path):
        data = Path(path).read_bytes()
        json_size, = struct.unpack_from("<I", data, 12)
        self.json = json.loads(data[20:20 + json_size])
        self.buffer = data[28 + json_size:]
        self.material, = self.json["materials"]

    def read_view(self, index):
        view = self.json["bufferViews"][index]
        return self.buffer[view["byteOffset"]:view["byteOffset"] + view["byteLength"]]

    def read_accessor(self, index):
        accessor = self.json["accessors"][index]
        data = self.read_view(accessor["bufferView"])
        if accessor["type"] == "SCALAR":
            return np.frombuffer(data, "<u4")
        start = accessor["byteOffset"] // 4
        columns = slice(start, start + int(accessor["type"][-1]))
        return np.frombuffer(data, "<f4").reshape(accessor["count"], -1)[:, columns]

    def read_texture(self, slot):
        image = self.json["images"][self.json["textures"][slot["index"]]["source"]]
        return decode_image(self.read_view(image["bufferView"]))


class Gltf(CliCase):
    def setUp(self):
        super().setUp()
        terrain = make_terrain()[:48]
        write_image("wall.png", np.dstack([terrain, terrain / 2, terrain / 3]), depth=8)
        write_image("gray.png", np.dstack([terrain] * 3), "-define", "png:color-type=2")

    def export(self, source, *options):
        self.run_nfh("material", source, "out", "--engine", "gltf", "--base-name=a", *options)
        path, = Path("out").glob("*.glb")
        issues = json.loads(subprocess.check_output([TOP / "tests/cli/validate-gltf", path]))
        self.assertEqual((issues["numErrors"], issues["numWarnings"]), (0, 0), issues["messages"])
        return Glb(path)

    def test_the_textures_are_those_of_a_godot_material(self):
        name = 'a "b" \\ \t 高 %s'
        glb = self.export("wall.png", "--base-name", name, "--convention", "directx")
        self.assertEqual(glb.material["name"], name)
        self.assertEqual(len(list_files("out")), 1)
        self.run_nfh("material", "wall.png", "godot", "--engine", "godot")
        pbr = glb.material["pbrMetallicRoughness"]
        for slot, path in [(glb.material["normalTexture"], "godot/wall_normal.png"),
                           (glb.material["occlusionTexture"], "godot/wall_orm.png"),
                           (pbr["metallicRoughnessTexture"], "godot/wall_orm.png"),
                           (pbr["baseColorTexture"], "wall.png")]:
            self.assert_close(glb.read_texture(slot), read_image(path), 0)

    def test_tangents_follow_the_texture_and_faces_point_outward(self):
        glb = self.export("gray.png")
        self.assertNotIn("baseColorTexture", glb.material["pbrMetallicRoughness"])
        self.assertEqual(len(glb.json["meshes"]), 2)
        for mesh in glb.json["meshes"]:
            primitive, = mesh["primitives"]
            triangles = glb.read_accessor(primitive["indices"]).reshape(-1, 3)
            position, normal, tangent, uv = (
                glb.read_accessor(primitive["attributes"][name])[triangles]
                for name in ["POSITION", "NORMAL", "TANGENT", "TEXCOORD_0"])
            edges = position[:, 1:] - position[:, :1]
            faces = np.cross(edges[:, 0], edges[:, 1])
            # The derivatives of the position by u and by v, which runs down the image.
            derivatives = np.linalg.solve(uv[:, 1:] - uv[:, :1], edges)
            bitangent = np.cross(normal, tangent[..., :3]) * tangent[..., 3:]
            has_area = np.linalg.norm(faces, axis=1) > 1e-7
            for actual, expected in [(normal, faces), (tangent[..., :3], derivatives[:, 0]),
                                     (bitangent, -derivatives[:, 1])]:
                actual, expected = actual[has_area, 0], expected[has_area]
                cosines = (actual * expected).sum(1) / np.linalg.norm(expected, axis=1)
                self.assertGreater(cosines.min(), 0.99)

    def test_maps_without_a_gltf_slot_become_files_and_a_foreign_glb_is_kept(self):
        self.export("wall.png")
        glb = self.export("wall.png", "--maps", "normal,height", "--roughness", 0.25)
        self.assertEqual(glb.material["pbrMetallicRoughness"]["roughnessFactor"], 0.25)
        self.assertEqual(list_files("out"), ["a.glb", "a_height.png"])
        Path("out/wall.glb").write_text("a model")
        self.run_nfh("material", "wall.png", "out", "--engine", "gltf", status=1)
        self.assertEqual(Path("out/wall.glb").read_text(), "a model")


if __name__ == "__main__":
    unittest.main()
