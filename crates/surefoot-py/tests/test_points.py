import numpy as np
import pytest

import surefoot
from surefoot import smpl


def bone_lengths(positions, parents):
    return np.linalg.norm(positions[:, 1:] - positions[:, list(parents[1:])], axis=-1)


def test_a_skating_walk_is_planted_and_keeps_its_bones(skating):
    contacts = surefoot.find_contacts(skating, fps=30)
    planted = surefoot.plant_feet(skating, fps=30)
    before, after = (surefoot.foot_slide(own, fps=30, contacts=contacts) for own in (skating, planted))
    assert before.slide_cm_s > 10 and after.slide_cm_s < 0.2 and after.stances == before.stances >= 4
    assert contacts[5, 0] and not contacts[5, 1]
    np.testing.assert_allclose(bone_lengths(planted, smpl.PARENTS), bone_lengths(skating, smpl.PARENTS), rtol=1e-3)


def test_type_memory_order_unit_and_up_axis_change_nothing(skating):
    expected = surefoot.plant_feet(skating, fps=30)
    forms = [
        np.asfortranarray(skating),
        skating.astype(np.float32),
        np.repeat(skating, 2, axis=1)[:, ::2],
        skating.astype(">f8"),
    ]
    for form in forms:
        planted = surefoot.plant_feet(form, fps=30)
        assert planted.dtype.itemsize == form.dtype.itemsize
        np.testing.assert_allclose(planted, expected, atol=1e-3)
    z_up = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]]) * 0.01
    np.testing.assert_allclose(surefoot.plant_feet(skating @ z_up, fps=30, up="z"), expected @ z_up, atol=1e-4)


def test_the_legs_of_any_skeleton_are_found(walk):
    names, parents, positions = walk.skeleton.names, walk.skeleton.parents, walk.positions()
    legs = [
        [names.index(side + part) for part in ("UpperLeg", "LowerLeg", "Foot", "Toes")] for side in ("Left", "Right")
    ]
    found, given = (surefoot.find_contacts(positions, parents, fps=30, legs=own) for own in (None, legs))
    assert found.any() and (found == given).all()


def test_a_walk_in_place_stays_in_place(skating):
    in_place = skating - skating[:, :1] * [1, 0, 1]
    planted = surefoot.plant_feet(in_place, fps=30)
    assert np.abs(planted[:, 0, 2]).max() < 0.1 * np.ptp(in_place[0, :, 1])
    assert surefoot.foot_slide(planted, fps=30).stances >= 4


def test_noise_and_gaps_hide_no_contacts(skating):
    noisy = skating + np.random.default_rng(1).normal(0, 0.01, skating.shape)
    noisy[20:23, 7] = np.nan
    clean, found = (surefoot.find_contacts(own, fps=30)[:, :2] for own in (skating, noisy))
    assert 2 * (clean & found).sum() / (clean.sum() + found.sum()) > 0.9
    assert np.abs(surefoot.plant_feet(noisy, fps=30) - skating).max() < 0.25


def test_an_array_goes_where_its_file_does_and_comes_back_in_its_layout(skating, files, tmp_path):
    np.save(tmp_path / "points.npy", skating)
    of_array, of_file = (surefoot.retarget(own, files["stout.glb"]) for own in (skating, tmp_path / "points.npy"))
    assert of_array.data == of_file.data
    assert surefoot.joint_positions(of_array).shape == skating.shape

    names = smpl.NAMES[::-1]
    reversed_order = surefoot.plant_points(surefoot.Points(skating[:, ::-1], 30, names))
    np.testing.assert_allclose(reversed_order.positions[0, :, ::-1], surefoot.plant_feet(skating, fps=30), atol=2e-3)


def test_a_batch_has_a_skating_ratio_for_each_take(skating):
    gliding = np.repeat(skating[:1], len(skating), axis=0)
    gliding[..., 2] += np.arange(len(skating))[:, None] / 30
    planted = surefoot.plant_points(surefoot.Points(np.stack([skating, skating]), fps=30))
    assert surefoot.skating_ratio(np.stack([gliding, gliding * [1, 1, 0]]), fps=30).tolist() == [1, 0]
    assert (surefoot.skating_ratio(planted.positions, fps=30) < 0.05).all() and len(planted.report["clips"]) == 2


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda p: {"positions": p[0]}, r"shape \(frames, 22, 3\), found shape \(22, 3\)"),
        (lambda p: {"positions": p[:, :21]}, r"found shape \(67, 21, 3\)"),
        (lambda p: {"positions": p[:0]}, r"found shape \(0, 22, 3\)"),
        (lambda p: {"positions": np.where(np.arange(67)[:, None, None] == 9, np.inf, p)}, r"found inf at \(9, 0, 0\)"),
        (lambda p: {"positions": p * 1e300}, "expected positions to be finite"),
        (lambda p: {"positions": p * 0}, "lost in every frame"),
        (lambda p: {"parents": [5, *smpl.PARENTS[1:]]}, "each parent to come before"),
        (lambda p: {"parents": range(-1, 21)}, "expected two legs"),
        (lambda p: {"legs": [[1, 4, 7, 10], [2, 5, 8, 99]]}, "found joint 99"),
        (lambda p: {"contacts": np.ones((67, 2))}, r"contacts .* \(67, 4\)"),
        (lambda p: {"fps": float("nan")}, "finite fps"),
        (lambda p: {"up": "w"}, "expected up"),
    ],
)
def test_bad_input_says_what_was_expected(skating, change, message):
    with pytest.raises(ValueError, match=message):
        surefoot.plant_feet(**{"positions": skating, "fps": 30} | change(skating))
