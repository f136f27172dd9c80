use super::*;

fn uri(bytes: &[u8]) -> Value {
    json!({ "uri": format!("data:,{}", bytes.iter().map(|byte| format!("%{byte:02X}")).collect::<String>()) })
}

#[test]
fn a_webp_image_is_taken_before_the_one_that_stands_in_for_it() {
    let material = json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } });
    let mut changes = with_material(material, json!({}));
    let webp = b"RIFF\x1e\x00\x00\x00WEBPVP\x38L\x11\x00\x00\x00\x2f\x00\x00\x00\x00\x07P\xbc\x22\x17\xa5\xff\x81\x88\xe8\x7f\x00\x00";
    changes.extend([
        ("/images", json!([{ "uri": "not-there.png" }, uri(webp)])),
        ("/textures/0/extensions", json!({ "EXT_texture_webp": { "source": 1 } })),
        ("/extensionsRequired", json!(["EXT_texture_webp"])),
    ]);
    let (world, node) = spawn(&changes);
    let texture = world.get::<Material>(node).unwrap().texture.clone().unwrap();
    assert_eq!(texture.pixel(0, 0), Some(Color::rgb(200, 120, 40)));
}

#[test]
fn too_many_pixels_are_refused_before_any_image_is_decoded() {
    // The header of a TGA of 8,192 × 8,192, with no pixels after it.
    let header = uri(&[0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 32, 0, 32, 24, 0]);
    let each = |make: fn(usize) -> Value| (0..5).map(make).collect::<Value>();
    let error = load(&[
        ("/images", json!(vec![header; 5])),
        ("/textures", each(|at| json!({ "source": at }))),
        ("/materials", each(|at| json!({ "normalTexture": { "index": at } }))),
        ("/meshes/0/primitives", each(|at| json!({ "attributes": { "POSITION": 0 }, "material": at }))),
    ]);
    let error = error.unwrap_err().to_string();
    assert!(error.contains("the number of pixels in a model's images"), "{error}");
}
