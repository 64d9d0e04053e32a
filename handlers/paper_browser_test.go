package handlers

import (
	"testing"

	"schedlab/handlers/browsertest"
	"schedlab/store"
)

// openDark loads a page in the dark theme, on a screen too low for its figures.
func openDark(b *browsertest.Browser, path string) {
	b.Resize(1360, 300)
	b.Go(path)
	b.Until(`document.documentElement.dataset.bsTheme === "dark" || document.querySelector("#theme").click()`)
}

// printsEveryFigure waits until each figure is on paper, with its text in black.
func printsEveryFigure(b *browsertest.Browser) {
	b.Wait(".figure-card")
	b.Print()
	b.Until(`[...document.querySelectorAll(".figure-card")].every(card =>
		card.querySelector('.figure-print text[fill="#000"]')?.checkVisibility() && !card.querySelector("button").checkVisibility())`)
}

func TestAnExperimentPrintsWhole(t *testing.T) {
	c := newSite(t).user("owner")
	b := c.browser(t)
	openDark(b, "/experiments/"+call[store.Item](c, "POST", "/api/examples/run", exampleToCopy{"wgridsp/figure-11"}).ID)
	b.Wait(finished + " ~ #tables .tall")
	printsEveryFigure(b)
	b.Until(`[...document.querySelectorAll("#tables .tall")].every(e => e.scrollHeight <= e.clientHeight + 1)`)
	b.Until(`!document.querySelector(".sidebar").checkVisibility()`)
	b.Screenshot("experiment-printed")
}

func TestARunIsSavedAndPrintedInBlackOnWhite(t *testing.T) {
	c := newSite(t).user("owner")
	b := c.browser(t)
	openDark(b, "/runs/"+call[store.Item](c, "POST", "/api/examples/run", exampleToCopy{firstExample}).ID+"?tab=charts")
	b.Wait("gantt-chart[ready]")
	browsertest.Eval[bool](b, `(HTMLAnchorElement.prototype.click = function () { window.saved = this.href }, true)`)
	b.Click(".gantt-save")
	printsEveryFigure(b)
	b.Wait(".gantt-paper")
	b.Screenshot("run-printed")

	colours := browsertest.Eval[map[string]bool](b, `(canvas => {
		const pixels = new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer);
		return {paper: pixels[0] === 0xffffffff, ink: pixels.includes(0xff000000), bars: pixels.includes(0xffc4771f), saved: saved === canvas.toDataURL()};
	})(document.querySelector(".gantt-paper"))`)
	for what, holds := range colours {
		if !holds {
			t.Errorf("the printed chart is wrong in this: %s", what)
		}
	}
}
