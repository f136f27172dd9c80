//! A real swapchain, on a bare window of a private X server.

use std::ffi::CString;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::ptr::NonNull;
use std::sync::Arc;
use std::time::Duration;

use raw_window_handle::{
    DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle, XlibDisplayHandle,
    XlibWindowHandle,
};
use viewfinder_core::Frame;
use vulkano::format::Format;
use x11_dl::xlib::{self, Xlib};

use super::frame_builder::*;
use crate::internal::{
    Fault, inject, needs_present, present_again, resize, swapchains_built, window_renderer, with_vsync,
};
use crate::{RenderError, RenderOptions, Renderer};

struct BareWindow {
    xlib: Xlib,
    display: NonNull<xlib::Display>,
    id: xlib::Window,
    server: Child,
}

// SAFETY: `XInitThreads` is called before the display is opened.
unsafe impl Send for BareWindow {}
// SAFETY: as above.
unsafe impl Sync for BareWindow {}

impl BareWindow {
    fn open([width, height]: [u32; 2]) -> Arc<Self> {
        // With `-terminate` the server ends by itself when its last client has gone.
        let arguments = ["-displayfd", "1", "-screen", "0", "256x256x24", "-nolisten", "tcp", "-terminate"];
        let mut server =
            Command::new("Xvfb").args(arguments).stdout(Stdio::piped()).spawn().expect("Xvfb is needed");
        let number = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (xlib, name) = (Xlib::open().unwrap(), CString::new(format!(":{number}")).unwrap());
        // SAFETY: plain Xlib calls on a display that is checked to be open.
        unsafe {
            (xlib.XInitThreads)();
            let display = NonNull::new((xlib.XOpenDisplay)(name.as_ptr())).unwrap();
            let root = (xlib.XDefaultRootWindow)(display.as_ptr());
            let id = (xlib.XCreateSimpleWindow)(display.as_ptr(), root, 0, 0, width, height, 0, 0, 0);
            (xlib.XMapWindow)(display.as_ptr(), id);
            (xlib.XSync)(display.as_ptr(), 0);
            Arc::new(Self { xlib, display, id, server })
        }
    }

    fn resize(&self, [width, height]: [u32; 2]) {
        // SAFETY: the display is open.
        unsafe {
            (self.xlib.XResizeWindow)(self.display.as_ptr(), self.id, width, height);
            (self.xlib.XSync)(self.display.as_ptr(), 0);
        }
    }

    fn pixel(&self, x: i32, y: i32) -> [u8; 4] {
        // SAFETY: the display is open, and the point is in the window.
        unsafe {
            let image = (self.xlib.XGetImage)(self.display.as_ptr(), self.id, x, y, 1, 1, !0, xlib::ZPixmap);
            let [blue, green, red, _] = ((self.xlib.XGetPixel)(image, 0, 0) as u32).to_le_bytes();
            (self.xlib.XDestroyImage)(image);
            [red, green, blue, 255]
        }
    }

    /// Presenting is asynchronous, so this looks for a while.
    #[track_caller]
    fn assert_shows(&self, x: i32, y: i32, color: [u8; 4]) {
        for _ in (0..1000).take_while(|_| self.pixel(x, y) != color) {
            std::thread::sleep(Duration::from_millis(10));
        }
        assert_eq!(self.pixel(x, y), color);
    }
}

impl Drop for BareWindow {
    fn drop(&mut self) {
        // SAFETY: the surface held the last other reference, and is gone.
        unsafe { (self.xlib.XCloseDisplay)(self.display.as_ptr()) };
        self.server.wait().unwrap();
    }
}

impl HasDisplayHandle for BareWindow {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        // SAFETY: the display stays open while `self` lives.
        Ok(unsafe { DisplayHandle::borrow_raw(XlibDisplayHandle::new(Some(self.display.cast()), 0).into()) })
    }
}

impl HasWindowHandle for BareWindow {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        // SAFETY: the window stays open while `self` lives.
        Ok(unsafe { WindowHandle::borrow_raw(XlibWindowHandle::new(self.id).into()) })
    }
}

/// A screen of one colour with a red mark at its top left.
fn marked(size: [u32; 2], color: [u8; 4]) -> Frame {
    let mut sketch = Sketch::default();
    sketch.quads(&[rect(0.0, 0.0, 2.0, 2.0, RED)]).pass(size, color);
    sketch.frame()
}

fn attach(window: &Arc<BareWindow>, size: [u32; 2], vsync: bool) -> Renderer {
    window_renderer(window.clone(), size, &with_vsync(RenderOptions::new().validate(true), vsync)).unwrap()
}

#[test]
fn a_window_shows_true_colours_through_resizes_and_empty_sizes() {
    let window = BareWindow::open([80, 60]);
    let mut renderer = attach(&window, [80, 60], true);
    let grey = [44, 44, 44, 255];
    renderer.draw(&marked([80, 60], grey)).unwrap();
    window.assert_shows(79, 59, grey);
    window.assert_shows(1, 1, RED);

    let submissions = renderer.stats().submissions;
    for size in [[80, 60], [0, 0], [80, 0]] {
        resize(&mut renderer, size);
        renderer.draw(&Frame::default()).unwrap();
        assert_eq!((renderer.stats().submissions, needs_present(&renderer)), (submissions, false));
    }
    renderer.draw(&marked([80, 60], GREEN)).unwrap();
    assert_eq!(window.pixel(40, 30), grey);

    // The window has grown, and the world has not heard of it yet.
    window.resize([120, 90]);
    resize(&mut renderer, [120, 90]);
    assert!(needs_present(&renderer));
    renderer.draw(&Frame::default()).unwrap();
    window.assert_shows(119, 89, GREEN);
    window.assert_shows(1, 1, RED);

    renderer.draw(&marked([120, 90], BLUE)).unwrap();
    present_again(&mut renderer).unwrap();
    window.assert_shows(119, 89, BLUE);
    renderer.close().unwrap();
}

#[test]
fn a_dark_grey_fill_is_44_on_srgb_and_unorm_swapchains_directly_and_through_a_camera() {
    let window = BareWindow::open([32, 32]);
    for formats in [&[Format::B8G8R8A8_SRGB], &[Format::B8G8R8A8_UNORM]] {
        // A picture of the window's size is copied to it, and any other is drawn by a shader.
        for (size, is_through_camera) in [(32, false), (32, true), (24, false), (24, true)] {
            let mut renderer = attach(&window, [32, 32], false);
            renderer.windows[0].wanted_formats = formats;
            renderer.draw(&marked([32, 32], WHITE)).unwrap();
            window.assert_shows(9, 9, WHITE);
            renderer.draw(&dark_grey([size; 2], is_through_camera)).unwrap();
            window.assert_shows(9, 9, [44, 44, 44, 255]);
            assert_eq!(renderer.windows[0].format(), Some(formats[0]));
            renderer.close().unwrap();
        }
    }
}

#[test]
fn drawing_goes_on_after_a_stale_swapchain_or_a_lost_device() {
    let window = BareWindow::open([32, 32]);
    let mut renderer = attach(&window, [32, 32], false);
    for _ in 0..8 {
        renderer.draw(&marked([32, 32], WHITE)).unwrap();
    }
    for (fault, color, built) in [(Fault::OutOfDateAtAcquire, GREEN, 2), (Fault::OutOfDateAtPresent, BLUE, 3)]
    {
        inject(&mut renderer, fault);
        renderer.draw(&marked([32, 32], color)).unwrap();
        assert_eq!((swapchains_built(&renderer), needs_present(&renderer)), (built, false));
        window.assert_shows(9, 9, color);
    }
    inject(&mut renderer, Fault::DeviceLost);
    assert_eq!(renderer.draw(&marked([32, 32], WHITE)), Err(RenderError::DeviceLost));
    drop(renderer);

    let mut renderer = attach(&window, [32, 32], false);
    renderer.draw(&marked([32, 32], WHITE)).unwrap();
    window.assert_shows(9, 9, WHITE);
    renderer.close().unwrap();
}

#[test]
fn a_lost_surface_is_told_from_a_window_that_cannot_be_drawn_to_and_a_new_renderer_draws() {
    let window = BareWindow::open([32, 32]);
    let mut renderer = attach(&window, [32, 32], false);
    renderer.draw(&marked([32, 32], WHITE)).unwrap();
    inject(&mut renderer, Fault::SurfaceLost);
    assert_eq!(renderer.draw(&marked([32, 32], BLUE)), Err(RenderError::SurfaceLost));
    drop(renderer);

    let mut renderer = attach(&window, [32, 32], false);
    renderer.draw(&marked([32, 32], GREEN)).unwrap();
    window.assert_shows(9, 9, GREEN);
    renderer.close().unwrap();
}

/// A notice with no present after it would leave a Wayland window waiting for a frame callback for good.
#[test]
fn the_window_system_is_told_of_each_present_and_of_nothing_else() {
    let window = BareWindow::open([32, 32]);
    let mut renderer = attach(&window, [32, 32], false);
    let (sender, notices) = std::sync::mpsc::channel();
    crate::internal::before_present(&mut renderer, move || sender.send(()).unwrap());
    renderer.draw(&marked([32, 32], WHITE)).unwrap();
    assert_eq!(notices.try_iter().count(), 1);
    renderer.draw(&viewfinder_core::Frame::default()).unwrap();
    assert_eq!(notices.try_iter().count(), 0);
    renderer.close().unwrap();
}
