"""A user's tests of a library that they load through ctypes. Their names say how each must end."""

import ctypes
import os

import ascsim
import pytest


def launch(waits):
    library = ctypes.CDLL(os.environ["KERNEL_LIBRARY"])
    memory = ctypes.c_void_p()
    library.aclrtSetDevice(0)
    library.aclrtMalloc(ctypes.byref(memory), ctypes.c_size_t(256), 0)
    library.aclrtMemset(memory, ctypes.c_size_t(256), 0, ctypes.c_size_t(256))
    library.launch_scale(memory, waits)
    library.aclrtSynchronizeDevice()


@pytest.fixture
def racing_fixture():
    launch(False)


@pytest.mark.parametrize("again", range(2))
def test_failed(again):
    launch(False)


def test_passed():
    launch(True)


def test_failed_for_two_reasons():
    launch(False)
    assert 1 == 2


def test_failed_before_a_skip():
    launch(False)
    pytest.skip()


def test_error(racing_fixture):
    pass


@pytest.mark.xfail(strict=True)
def test_xfail():
    launch(False)


def test_passed_by_expecting_it():
    launch(False)
    with pytest.raises(ascsim.KernelError, match="pipe-race"):
        ascsim.check()


def test_passed_with_a_warning():
    with ascsim.configure(checks="pipe-race=warning"):
        launch(False)
