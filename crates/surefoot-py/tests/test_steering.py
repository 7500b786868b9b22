import numpy as np
import pytest

import surefoot


def test_a_set_is_built_and_steers_another_character_up_a_slope(files):
    made = surefoot.moves([files[name] for name in ("idle.muscle", "walk.bvh", "run.muscle")])
    assert len(made.report["moves"]["gaits"]) == 3
    character = surefoot.Steered(made, files["stout.glb"], ground=[[0, 0], [20, 2]])
    poses = [character.tick([0, 0.8]) for _ in range(300)]
    np.testing.assert_allclose((poses[-1].position - poses[-121].position) / 2, [0, 0.08, 0.8], atol=0.08)
    toes = np.array([pose.positions[character.names.index("LeftToes")] for pose in poses[60:]])
    assert 0 < (toes[:, 1] - toes[:, 2] / 10).min() < 0.04
    assert sum(pose.events.count("LeftFootstep") for pose in poses) >= 3


def test_a_graph_plays_from_its_toml_and_packed(files, tmp_path):
    for file in files.values():
        file.save(tmp_path / file.name)
    for graph in (tmp_path / "hero.toml", surefoot.bake(tmp_path / "hero.toml", format="graph")):
        hero = surefoot.Steered(graph, files["stout.glb"])
        hero.set(attack=True, target=np.array([0, 1, 5]))
        assert sum(hero.tick([0, 0]).events.count("hit") for _ in range(120)) == 1
        assert hero.states.startswith("move, arms: free")
    with pytest.raises(surefoot.SurefootError, match='did you mean "attack"'):
        hero.set(atack=True)


def test_what_cannot_steer_is_refused(files):
    with pytest.raises(surefoot.SurefootError, match=r"walk\.muscle: it does not begin as a set"):
        surefoot.Steered(files["walk.muscle"], files["stout.glb"])
    with pytest.raises(surefoot.SurefootError, match="velocity"):
        surefoot.Steered(files["mannequin.moves"], files["stout.glb"]).tick([0, np.nan])


def test_a_file_that_a_manifest_lists_is_never_written_over(files, tmp_path):
    files["walk.bvh"].save(tmp_path / "walk.bvh")
    (tmp_path / "library.toml").write_text("[[clip]]\nfile = 'walk.bvh'")
    result = surefoot.retarget(tmp_path / "library.toml", files["stout.glb"], format="bvh")
    with pytest.raises(surefoot.SurefootError, match="input"):
        result.save(tmp_path / "walk.bvh")
