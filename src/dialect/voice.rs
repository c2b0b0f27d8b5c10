//! What a voice API says outside any answer.

use crate::json::Value;

/// The server heard the user stop speaking.
pub fn is_end_of_speech(name: &str, json: Value) -> bool {
    name == "input_audio_buffer.speech_stopped"
        || json.at("voiceActivity.voiceActivityType|voiceActivity.type").word() == "ACTIVITY_END"
        || json.at("voiceActivityDetectionSignal.vadSignalType").word() == "VAD_SIGNAL_TYPE_EOS"
}
