use bevy::prelude::*;

fn main() {
    App::new().add_plugins(DefaultPlugins).add_systems(Startup, build).add_systems(Update, turn).run();
}

fn build(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut materials: ResMut<Assets<StandardMaterial>>) {
    commands.spawn((Mesh3d(meshes.add(Cuboid::default())), MeshMaterial3d(materials.add(Color::WHITE))));
    commands.spawn(DirectionalLight::default());
    commands.spawn((Camera3d::default(), Transform::from_xyz(0.0, 0.0, 5.0)));
}

fn turn(time: Res<Time>, mut boxes: Query<&mut Transform, With<Mesh3d>>) {
    boxes.iter_mut().for_each(|mut transform| transform.rotate_y(time.delta_secs()));
}
