test('scripts', python, args: ['-B', '-m', 'unittest', 'discover', meson.current_source_dir()])
