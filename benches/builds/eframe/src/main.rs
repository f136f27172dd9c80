use eframe::egui;

fn main() -> eframe::Result {
    let (mut volume, mut is_muted) = (50.0, false);
    eframe::run_ui_native("Sound", eframe::NativeOptions::default(), move |ui, _| {
        ui.checkbox(&mut is_muted, "Mute");
        ui.add_enabled(!is_muted, egui::Slider::new(&mut volume, 0.0..=100.0));
    })
}
