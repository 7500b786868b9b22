import numpy as np
import pytest

import surefoot

# The reference walk's joints, in SMPL's order.
AS_SMPL = """Hips LeftUpperLeg RightUpperLeg Spine LeftLowerLeg RightLowerLeg Chest LeftFoot RightFoot UpperChest
LeftToes RightToes Neck LeftShoulder RightShoulder Head LeftUpperArm RightUpperArm LeftLowerArm RightLowerArm LeftHand
RightHand""".split()


@pytest.fixture(scope="session")
def files():
    return surefoot.demo()


@pytest.fixture
def walk(files):
    return surefoot.read_motion(files["walk.bvh"])


@pytest.fixture
def skating(walk):
    """SMPL positions whose body travels a fifth too far."""
    positions = walk.positions()[:, [walk.skeleton.names.index(name) for name in AS_SMPL]].astype(np.float64)
    return positions + 0.2 * positions[:, :1] * [1, 0, 1]
