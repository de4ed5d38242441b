// Package chromium starts the browser of the tests and benchmarks.
package chromium

import (
	"context"
	"os"

	"github.com/chromedp/chromedp"
)

// Start returns a tab of a new browser that can reach only this machine. The browser runs from the tab's first use until stop.
func Start(ctx context.Context, more ...chromedp.ExecAllocatorOption) (tab context.Context, stop func()) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"))
	browser, closeBrowser := chromedp.NewExecAllocator(ctx, append(options, more...)...)
	tab, closeTab := chromedp.NewContext(browser)
	return tab, func() { closeTab(); closeBrowser() }
}
