from pathlib import Path

from teliti_agent.memory.encoder import FOLDER, load_encoder


def test_the_file_does_not_stay_mapped_to_grow_with_each_new_word():
    invoice, faktur, weather = map(load_encoder().phrase, ("sales invoice", "faktur penjualan", "cuaca hari ini"))
    assert invoice @ faktur > invoice @ weather + 0.3
    assert f"{FOLDER}/model.safetensors" not in Path("/proc/self/maps").read_text()
