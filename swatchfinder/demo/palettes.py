"""The colourways. Each has five colours, which every painter uses in the same roles."""

import numpy as np

LIGHT, MAIN, DEEP, ACCENT, SOFT = range(5)

_COLOURS = {
    "Indigo": "ece6d8 3a5580 1b2742 c9a25a 8fa6c0",
    "Sage": "eeeadb 879a7b 44563f c98f76 bcc5a8",
    "Terracotta": "f0e5d2 b8633f 5f3326 6f8077 dcab88",
    "Ochre": "f1ead7 c99a36 55493a 7d8c8a e0c88c",
    "Charcoal": "e9e6df 5c5d60 232427 a8553f a5a4a0",
    "Claret": "ecdfcf 8c2c38 33202a c39d5b c08b88",
    "Forest": "e4dfc9 336049 172a33 c8a548 86a088",
    "Teal": "e9e8dd 2f757c 173b44 d58d5c 92b9b6",
    "Blush": "f4ece3 cf9a92 7d5153 8b9a7f e6c5bb",
    "Oatmeal": "eee6d5 b5a183 64543f 8f5b3c d3c4a9",
    "Duck Egg": "f0eee4 8fb2b1 486669 c9ab78 c3d6d1",
    "Heather": "e7e0dc 7b6483 3b3048 8c9463 b3a2b6",
    "Moss": "e3dbc0 77773f 3a3a24 a9552f aaa673",
    "Cobalt": "f2f0e9 2c509c 172a5c dfae45 9bb3d8",
    "White": "f3f2ef e4e4e2 686c74 a9a9ab c5c7ca",
    "Gold": "f6f2e9 ebe5d8 8b7a62 bd9a5a d3cabb",
    "Nero": "37373a 1f2023 e2ded4 a08c66 505155",
    "Verde": "41695a 24463b d3dfd2 142a24 628673",
    "Rosa": "f0ddd2 dfbfb1 96665b f7efe7 cba294",
    "Ivory": "efe6d3 dfd0b4 9c8663 cbb088 d0bf9f",
    "Silver": "d3d2ce b1b0ac 5b5b5b 9d9384 92928f",
    "Noce": "cbb08b ac8c66 5f472f 966a43 92775a",
    "Graphite": "70747a 4e5258 24262a 6f655a 3f444a",
    "Rust": "8d8578 62625d 2c2b2a a2683a 514f4a",
    "Oak": "dcbf94 c5a070 77552f b08451 ab8658",
    "Walnut": "98704c 755034 362214 85573a 5b3d28",
}


def palette(name: str) -> np.ndarray:
    """Return the colourway as a (5, 3) float RGB array."""
    return np.frombuffer(bytes.fromhex(_COLOURS[name]), np.uint8).reshape(5, 3).astype(np.float32)
