"""Runs pykinect2's real source on a stand-in for 64-bit Windows, fed with recorded skeletons."""

import _ctypes
import ctypes
import ctypes.wintypes
import platform
import sys
from types import ModuleType, SimpleNamespace
from unittest.mock import MagicMock

import numpy as np
import numpy.ctypeslib  # Before ctypes is replaced.
import pytest

from linkedtv.tracker.errors import TrackerError
from linkedtv.tracker.sources import kinect, kinect_repairs

WIDTH, HEIGHT, FOCAL_LENGTH = 192, 108, 106


def module(name, **members):
    made = ModuleType(name)
    vars(made).update(members)
    return made


def fake_comtypes():
    class GUID(ctypes.Structure):
        _fields_ = (("words", ctypes.c_uint32 * 4),)

        def __init__(self, text=""):
            super().__init__()

    def check_version(version):
        raise ImportError("Wrong version")

    helpers = dict.fromkeys(["helpstring", "COMMETHOD", "dispid"], lambda *arguments: None)
    unknown = type("IUnknown", (ctypes.Structure,), {})
    return module(
        "comtypes",
        GUID=GUID,
        IUnknown=unknown,
        hresult=SimpleNamespace(),
        _check_version=check_version,
        **helpers,
    )


@pytest.fixture
def windows(monkeypatch):
    """Gives the sensor's COM object. On Windows a `long` has 32 bits, even where pointers have 64."""
    sensor = MagicMock()
    sensor.ColorFrameSource.FrameDescription = SimpleNamespace(Width=WIDTH, Height=HEIGHT)
    sensor.BodyFrameSource.BodyCount = 2
    sensor.ColorFrameSource.OpenReader().SubscribeFrameArrived.return_value = 11
    sensor.BodyFrameSource.OpenReader().SubscribeFrameArrived.return_value = 12
    sensor.CoordinateMapper.MapCameraPointToColorSpace = lambda at: SimpleNamespace(
        x=WIDTH / 2 + FOCAL_LENGTH * at.x / at.z, y=HEIGHT / 2 - FOCAL_LENGTH * at.y / at.z
    )
    libraries = MagicMock()
    libraries.kernel32.CreateEventW.return_value = 10
    libraries.kernel32.WaitForMultipleObjects.return_value = 0

    def pointer(kind):
        if kind.__name__ == "IKinectSensor":
            return type("Sensor", (ctypes.c_void_p,), {"__new__": lambda _: sensor})
        return ctypes.POINTER(kind)

    changes = {"c_ulong": ctypes.c_uint32, "c_long": ctypes.c_int32, "HRESULT": ctypes.c_int32}
    changes |= {"WinDLL": MagicMock(), "windll": libraries, "POINTER": pointer, "byref": MagicMock()}
    filetime = type("FILETIME", (ctypes.Structure,), {"_fields_": [("halves", ctypes.c_uint32 * 2)]})
    replaced = {
        "ctypes": module("ctypes", **vars(ctypes) | changes),
        "ctypes.wintypes": module("wintypes", **vars(ctypes.wintypes) | {"_FILETIME": filetime}),
        "_ctypes": module("_ctypes", **vars(_ctypes), COMError=OSError),
        "comtypes": fake_comtypes(),
    }
    for name, replacement in replaced.items():
        monkeypatch.setitem(sys.modules, name, replacement)
    monkeypatch.setattr(platform, "system", lambda: "Windows")
    yield sensor
    for name in [name for name in sys.modules if name.startswith("pykinect2")]:
        del sys.modules[name]


class RecordedBody(MagicMock):
    def GetJoints(self, count, joints):  # noqa: N802
        for number, (x, y, z, state) in enumerate(self.row):
            joint = joints[number]
            joint.Position.x, joint.Position.y, joint.Position.z, joint.TrackingState = x, y, z, int(state)


def open_sensor():
    driver = kinect_repairs.load_pykinect2()
    return driver.PyKinectRuntime(driver.FrameSourceTypes_Color | driver.FrameSourceTypes_Body)


def deliver(sensor, row):
    """Pass a picture and one skeleton through pykinect2's own handlers."""
    sensor._color_frame_data[2] = 255  # Red, in the mirror's top left corner.
    sensor.handle_color_arrived(1)
    sensor._body_frame_data = [RecordedBody(IsTracked=True, row=row), RecordedBody(IsTracked=False)]
    sensor.handle_body_arrived(2)


def check_adapter(rows):
    with open_sensor() as sensor:
        for row in rows:
            deliver(sensor, row)
            assert sensor.has_new_color_frame()
            assert sensor.has_new_body_frame()
            frame = kinect.read_frame(sensor, 0)
            assert not sensor.has_new_color_frame()
            assert not sensor.has_new_body_frame()
            (head,) = frame.bodies
            x, y, z, _ = row[3]
            assert head.place == pytest.approx((-x, y, z))
            assert frame.place(*head.pixel, frame.focal_length / z) == pytest.approx(head.place, abs=0.01)
            assert frame.picture[0, -1].tolist() == [0, 0, 255]


STANDING = [[(0.5, 0.2, 2.5, 2)] * 25]


def test_recorded_skeletons_become_heads_in_an_unmirrored_room(windows, shared_data):
    clips = sorted((shared_data / "kinect").glob("*.csv"))
    assert len(clips) == 7
    rows = [np.loadtxt(clip, delimiter=",", usecols=range(1, 101))[::25] for clip in clips]
    check_adapter(np.concatenate(rows).reshape(-1, 25, 4))


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning", "ignore::FutureWarning")
@pytest.mark.parametrize(
    ("name", "left_out"), [(name, fix) for name, fixes in kinect_repairs.REPAIRS.items() for fix in fixes]
)
def test_each_repair_is_needed(windows, monkeypatch, name, left_out):
    check_adapter(STANDING)
    others = [fix for fix in kinect_repairs.REPAIRS[name] if fix != left_out]
    monkeypatch.setitem(kinect_repairs.REPAIRS, name, others)
    with pytest.raises((AssertionError, AttributeError, TrackerError)):
        check_adapter(STANDING)


def test_a_missing_driver_is_named(windows):
    sys.modules["ctypes"].WinDLL.side_effect = FileNotFoundError("Could not find module 'Kinect20'")
    with pytest.raises(TrackerError, match="Install Microsoft's Kinect for Windows Runtime"):
        next(kinect.frames(10))


def test_a_missing_extra_is_named(windows, monkeypatch):
    monkeypatch.setitem(sys.modules, "comtypes", None)
    with pytest.raises(TrackerError, match=r"tracker_bridge\[kinect\]"):
        next(kinect.frames(10))


def test_a_silent_sensor_is_reported_and_closed(windows, monkeypatch):
    monkeypatch.setattr(kinect, "SILENT_SECONDS", 0)
    with pytest.raises(TrackerError, match="USB 3"):
        next(kinect.frames(10))
    windows.Close.assert_called_once()
