package notify

import (
	"context"
	"os"
	"runtime"
	"strings"
)

const desktopLimit = 400

// Windows shows toasts only for a registered application, so this borrows PowerShell's id.
const toastScript = `$ErrorActionPreference = 'Stop'; ` +
	`$manager = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]; ` +
	`$xml = $manager::GetTemplateContent([Windows.UI.Notifications.ToastTemplateType]::ToastText02); ` +
	`$lines = $xml.GetElementsByTagName('text'); ` +
	`$null = $lines.Item(0).AppendChild($xml.CreateTextNode($env:WEBAI_NOTIFY_TITLE)); ` +
	`$null = $lines.Item(1).AppendChild($xml.CreateTextNode($env:WEBAI_NOTIFY_BODY)); ` +
	`$manager::CreateToastNotifier('{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe')` +
	`.Show([Windows.UI.Notifications.ToastNotification]::new($xml))`

func sendDesktop(ctx context.Context, m Message) error {
	return desktopProgram(runtime.GOOS, m.title(), m.body(desktopLimit)).run(ctx)
}

// desktopProgram keeps its scripts constant: the text, which may come from a
// site, travels only in arguments or the environment.
func desktopProgram(goos, title, body string) program {
	p := program{remedy: "install it or set desktop = false"}
	switch goos {
	case "darwin":
		p.argv = []string{
			"osascript", "-e", "on run argv",
			"-e", "display notification (item 2 of argv) with title (item 1 of argv)",
			"-e", "end run", "--", title, body,
		}
	case "windows":
		p.argv = []string{"powershell.exe", "-NoProfile", "-NonInteractive", "-Command", toastScript}
		p.env = append(os.Environ(), "WEBAI_NOTIFY_TITLE="+title, "WEBAI_NOTIFY_BODY="+body)
	default:
		// notify-send reads markup and backslash escapes in the body.
		body = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `\`, `\\`).Replace(body)
		p.argv = []string{"notify-send", "--app-name=webai", "--", title, body}
	}
	return p
}
