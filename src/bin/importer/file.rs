//! A file that the user chose, read a piece at a time.

use std::io::{self, Read};

use js_sys::{Array, ArrayBuffer, Uint8Array};
use wasm_bindgen::JsValue;
use web_sys::{File, FileReaderSync, MessageChannel};

/// Each piece is a round trip to the browser. Smaller ones are slower, and larger ones take memory.
const PIECE_BYTES: f64 = 12.0 * 1024.0 * 1024.0;

pub struct FileBytes {
    pub file: File,
    reader: FileReaderSync,
    /// What is left of the latest piece, which ends at `position`.
    piece: Uint8Array,
    position: f64,
}

/// The garbage collector lets over 100 MB of pieces pile up. One that is sent to a closed port is freed at once.
fn free(piece: &ArrayBuffer) -> Result<(), JsValue> {
    let channel = MessageChannel::new()?;
    channel.port2().close();
    channel.port1().post_message_with_transferable(&JsValue::NULL, &Array::of1(piece))?;
    channel.port1().close();
    Ok(())
}

impl FileBytes {
    pub fn new(file: File) -> Result<Self, JsValue> {
        Ok(Self { file, reader: FileReaderSync::new()?, piece: Uint8Array::new_with_length(0), position: 0.0 })
    }

    fn fetch_piece(&mut self) -> Result<(), JsValue> {
        free(&self.piece.buffer())?;
        let piece = self.file.slice_with_f64_and_f64(self.position, self.position + PIECE_BYTES)?;
        self.piece = Uint8Array::new(&self.reader.read_as_array_buffer(&piece)?.into());
        self.position += f64::from(self.piece.length());
        Ok(())
    }
}

impl Read for FileBytes {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.piece.length() == 0 {
            let unreadable = io::Error::other(format!("the browser could not read {}", self.file.name()));
            self.fetch_piece().map_err(|_| unreadable)?;
        }
        let (left, count) = (self.piece.length(), self.piece.length().min(buffer.len() as u32));
        self.piece.subarray(0, count).copy_to(&mut buffer[..count as usize]);
        self.piece = self.piece.subarray(count, left);
        Ok(count as usize)
    }
}
