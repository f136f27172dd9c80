//! Keeping Windows from opening a console window beside a program.

use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};

// From the PE format: where the offset of its header is, and where in that header the subsystem is.
const HEADER_OFFSET: u64 = 0x3C;
const SUBSYSTEM: u64 = 92;
const WINDOWS_GUI: u16 = 2;

/// Marks an `.exe` file as `#![windows_subsystem = "windows"]` would have.
pub fn hide_console(program: &mut (impl Read + Write + Seek)) -> io::Result<()> {
    let mut read = |at: u64| -> io::Result<[u8; 4]> {
        let mut bytes = [0; 4];
        program.seek(SeekFrom::Start(at))?;
        program.read_exact(&mut bytes)?;
        Ok(bytes)
    };
    let header = u64::from(u32::from_le_bytes(read(HEADER_OFFSET)?));
    if read(header)? != *b"PE\0\0" {
        return Err(io::Error::new(ErrorKind::InvalidData, "it is not a Windows program"));
    }
    program.seek(SeekFrom::Start(header + SUBSYSTEM))?;
    program.write_all(&WINDOWS_GUI.to_le_bytes())
}

#[test]
fn only_the_subsystem_changes_and_another_file_is_left_alone() {
    let mut program = vec![0; 512];
    program[0x3C] = 0x80;
    let mut other = io::Cursor::new(program.clone());
    assert!(hide_console(&mut other).is_err() && *other.get_ref() == program);

    program[0x80..0x82].copy_from_slice(b"PE");
    // After the signature, the 20 bytes of the COFF header, and 68 of the optional header.
    let subsystem = 0x80 + 4 + 20 + 68;
    program[subsystem] = 3;
    let mut marked = io::Cursor::new(program.clone());
    hide_console(&mut marked).unwrap();
    program[subsystem] = 2;
    assert_eq!(marked.into_inner(), program);
}
