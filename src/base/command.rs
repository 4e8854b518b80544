//! The words of a command that the user has typed.

/// Splits a command into words as a Unix shell would, except that on Windows a backslash escapes nothing.
///
/// None if the command is malformed, as when a quote is left open.
pub fn words_of(command: &str) -> Option<Vec<String>> {
    if cfg!(windows) { windows_words(command) } else { unix_words(command) }
}

fn unix_words(command: &str) -> Option<Vec<String>> {
    shlex::split(command)
}

/// Backslashes separate a path's parts, so they are hidden from the splitter and put back afterwards.
fn windows_words(command: &str) -> Option<Vec<String>> {
    // No program can be given a NUL, so no command that could run has one.
    const STAND_IN: &str = "\0";
    if command.contains(STAND_IN) {
        return None;
    }
    let words = shlex::split(&command.replace('\\', STAND_IN))?;
    Some(words.iter().map(|word| word.replace(STAND_IN, "\\")).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_windows_a_backslash_is_literal_in_and_out_of_quotes() {
        let cases: [(&str, &[&str]); 7] = [
            (r"python bots\mine.py", &["python", r"bots\mine.py"]),
            (r#""C:\Program Files\bot.exe" -v"#, &[r"C:\Program Files\bot.exe", "-v"]),
            (r"bot 'my bots\new'", &["bot", r"my bots\new"]),
            (r"\\server\share\bot.exe", &[r"\\server\share\bot.exe"]),
            (r#""\\server\my share\$bot.exe""#, &[r"\\server\my share\$bot.exe"]),
            (r#"bot "C:\logs\" C:\ last\"#, &["bot", r"C:\logs\", r"C:\", r"last\"]),
            (r#""C:\O'Brien\bot.exe" '"' """#, &[r"C:\O'Brien\bot.exe", "\"", ""]),
        ];
        for (command, words) in cases {
            assert_eq!(windows_words(command).unwrap(), words, "{command}");
        }
    }

    #[test]
    fn on_unix_a_backslash_escapes_except_in_single_quotes() {
        let cases: [(&str, &[&str]); 3] = [
            (r"python3 my\ bot.py", &["python3", "my bot.py"]),
            (r#"bot "say \"go\"""#, &["bot", r#"say "go""#]),
            (r"bot 'a\b c'", &["bot", r"a\b c"]),
        ];
        for (command, words) in cases {
            assert_eq!(unix_words(command).unwrap(), words, "{command}");
        }
    }

    #[test]
    fn a_malformed_command_is_refused() {
        for command in ["bot 'open", "bot \"open"] {
            assert_eq!(unix_words(command), None);
            assert_eq!(windows_words(command), None);
        }
        assert_eq!(unix_words("bot \\"), None);
        assert_eq!(windows_words("bot a\0b"), None);
    }
}
