// Package browsertest drives a real Chromium through the platform's pages.
//
// A test fails if a page logs an error, throws or breaks its content security
// policy. With SCHEDLAB_SCREENSHOTS set to a folder, Screenshot saves there.
package browsertest

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// patience is how long one step may take on a slow, busy machine.
const patience = 60 * time.Second

// Browser is one tab. Its methods take CSS selectors, wait for what they need,
// and end the test if it does not come.
type Browser struct {
	t    testing.TB
	tab  context.Context //nolint:containedctx // chromedp names a tab by its context.
	base string
}

// Open starts a browser for the server at base.
func Open(t testing.TB, base string) *Browser {
	t.Helper()
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.WindowSize(1360, 900), chromedp.DisableGPU, chromedp.Flag("force-prefers-reduced-motion", true), // or a click can miss while the page scrolls
		chromedp.Flag("disable-component-update", true),
	})
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // Chromium's sandbox refuses root.
	}
	allocator, closeBrowser := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	tab, closeTab := chromedp.NewContext(allocator)
	messages, watched := chromedp.Console(tab), make(chan struct{})
	go func() {
		defer close(watched)
		for m, err := range messages {
			if err == nil && isFault(m) {
				t.Errorf("the page reported %s (%s:%d)", m, m.URL, m.Line+1)
			}
		}
	}()
	t.Cleanup(func() {
		closeTab()
		closeBrowser()
		<-watched
	})
	return &Browser{t, tab, base}
}

// isFault lets through only the browser's note that the server refused bad input.
func isFault(m chromedp.ConsoleMessage) bool {
	refusal := m.Source == "network" && strings.Contains(m.Text, "status of 4") && !strings.Contains(m.URL, "/static/")
	return m.IsException() || m.Type == chromedp.ConsoleError && !refusal
}

// Do runs any chromedp steps.
func (b *Browser) Do(what string, steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if _, err := run(b, chromedp.Steps(steps...)); err != nil {
		b.fail(what, err)
	}
}

func run[T any](b *Browser, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(b.tab, patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}

func (b *Browser) fail(what string, err error) {
	b.t.Helper()
	b.Screenshot("failed-" + filepath.Base(b.t.Name()))
	text, _ := run(b, chromedp.Evaluate[string](`location.href + "\n" + document.body.innerText.slice(0, 2000)`))
	b.t.Fatalf("%s: %v\nThe page is %s", what, err, text)
}

// Resize gives the page a screen of another size, in CSS pixels.
func (b *Browser) Resize(width, height int64) {
	b.t.Helper()
	b.Do("resize", chromedp.EmulateViewport(width, height))
}

// Print lays the page out as for a printer, and leaves it so.
func (b *Browser) Print() {
	b.t.Helper()
	Eval[bool](b, `dispatchEvent(new Event("beforeprint"))`)
	b.Do("print", chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print"})
		return err
	}))
}

// Go loads a path of the server.
func (b *Browser) Go(path string) {
	b.t.Helper()
	b.Do("go to "+path, chromedp.Navigate(b.base+path))
}

// Wait waits until an element is visible.
func (b *Browser) Wait(selector string) {
	b.t.Helper()
	b.Until(`document.readyState === "complete" && document.querySelector(` + Quote(selector) + `)?.checkVisibility()`)
}

// WaitText waits until an element that matches shows some text.
func (b *Browser) WaitText(selector, text string) {
	b.t.Helper()
	b.Until(`[...document.querySelectorAll(` + Quote(selector) + `)].some(e => e.checkVisibility() && e.innerText.includes(` + Quote(text) + `))`)
}

// Until waits until a JavaScript expression is truthy, across page loads.
func (b *Browser) Until(expression string) {
	b.t.Helper()
	for end := time.Now().Add(patience); ; time.Sleep(25 * time.Millisecond) {
		holds, err := run(b, chromedp.Evaluate[bool]("Boolean("+expression+")"))
		if holds {
			return
		}
		if time.Now().After(end) {
			b.fail("wait for "+expression, errors.Join(context.DeadlineExceeded, err))
		}
	}
}

// Click clicks an element with the mouse. Like a person, it clicks again if the
// element moved away from under the pointer, as when fields above it have just loaded.
func (b *Browser) Click(selector string) {
	b.t.Helper()
	const tries = 5
	for range tries {
		b.Wait(selector)
		b.Until(watchAim + `(document.querySelector(` + Quote(selector) + `))`)
		b.Do("click "+selector, chromedp.Click(chromedp.CSS(selector)))
		// After a click that leaves the page there is no mark, or no page to ask.
		if missed, _ := run(b, chromedp.Evaluate[bool](`window.missedClick === true`)); !missed {
			return
		}
	}
	b.fail("click "+selector, errors.New("it keeps moving"))
}

// watchAim is a function that sets window.missedClick if the next click lands beside
// an element, and keeps such a click from doing anything else.
const watchAim = `(element => {
	window.aiming?.abort();
	window.aiming = new AbortController();
	window.missedClick = false;
	addEventListener("click", event => {
		const box = element.getBoundingClientRect();
		const beside = event.clientX < box.left || event.clientX > box.right || event.clientY < box.top || event.clientY > box.bottom;
		window.missedClick = element.checkVisibility() && !element.contains(event.target) && (beside || event.target.contains(element));
		if (window.missedClick) event.preventDefault(), event.stopPropagation();
	}, {capture: true, once: true, signal: window.aiming.signal});
	return element !== null;
})`

// Fill sets the value of a field or a select, as if it had been typed or picked.
func (b *Browser) Fill(selector, value string) {
	b.t.Helper()
	b.Wait(selector)
	b.Until(`(e => {
		e.value = ` + Quote(value) + `;
		for (const type of ["input", "change"]) e.dispatchEvent(new Event(type, {bubbles: true}));
		return e.value === ` + Quote(value) + `;
	})(document.querySelector(` + Quote(selector) + `))`)
}

// Type presses keys in whatever has the focus. Package chromedp/kb names the special ones.
func (b *Browser) Type(keys string) {
	b.t.Helper()
	for _, key := range keys {
		b.press(key, 0)
	}
}

// Ctrl presses a key while the control key is down.
func (b *Browser) Ctrl(key rune) {
	b.t.Helper()
	b.press(key, kb.ModifierCtrl)
}

// press sends a key as a keyboard does: its text goes with the key going down,
// so a page that handles the key also stops the text.
func (b *Browser) press(key rune, modifiers kb.Modifier) {
	b.t.Helper()
	events := kb.Encode(key)
	down, up := events[0], events[len(events)-1]
	if modifiers == 0 && len(events) > 2 {
		down.Text = events[1].Text
	}
	b.Do("press "+string(key), chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		for _, event := range []*input.DispatchKeyEventParams{down, up} {
			chromedp.KeyModifiers(modifiers)(event)
			if _, err := chromedp.Call(ctx, input.DispatchKeyEvent, *event); err != nil {
				return err
			}
		}
		return nil
	}))
}

// Paste pastes text into whatever has the focus.
func (b *Browser) Paste(text string) {
	b.t.Helper()
	Eval[bool](b, `(data => {
		data.setData("text/plain", `+Quote(text)+`);
		return document.activeElement.dispatchEvent(new ClipboardEvent("paste", {clipboardData: data, bubbles: true, cancelable: true}));
	})(new DataTransfer())`)
}

// Upload chooses a file in a file input.
func (b *Browser) Upload(selector, path string) {
	b.t.Helper()
	b.Until(`document.readyState === "complete" && document.querySelector(` + Quote(selector) + `)`)
	path, err := filepath.Abs(path)
	if err != nil {
		b.t.Fatal(err)
	}
	b.Do("upload "+path, chromedp.SetUploadFiles(chromedp.CSS(selector), []string{path}))
}

// Text returns the text that an element shows.
func (b *Browser) Text(selector string) string {
	b.t.Helper()
	b.Wait(selector)
	return Eval[string](b, `document.querySelector(`+Quote(selector)+`).innerText`)
}

// Eval returns the value of a JavaScript expression, awaiting it if it is a promise.
func Eval[T any](b *Browser, expression string) T {
	b.t.Helper()
	value, err := run(b, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	if err != nil {
		b.fail("evaluate "+expression, err)
	}
	return value
}

// Screenshot saves the page as NAME.png, if a folder for screenshots is set.
func (b *Browser) Screenshot(name string) {
	b.t.Helper()
	folder := os.Getenv("SCHEDLAB_SCREENSHOTS")
	if folder == "" {
		return
	}
	const lossless = 100
	png, err := run(b, chromedp.FullScreenshot(lossless))
	if err == nil {
		err = os.WriteFile(filepath.Join(folder, name+".png"), png, 0o600)
	}
	if err != nil {
		b.t.Errorf("screenshot %s: %v", name, err)
	}
}

// Quote writes text as a JavaScript string.
func Quote(text string) string {
	quoted, _ := json.Marshal(text) // A string always marshals.
	return string(quoted)
}
