// Package draw shows results to people.
//
// Tree, Outline, Timeline, Step, Front, Parallel and Evolution lay a result out
// as a Picture, which is a tree of SVG shapes. The page turns pictures into live
// elements, and TreeSVG, TimelineSVG, FrontSVG and ResultSVG write the same
// pictures as files. Text, Mermaid and DOT leave the layout to their reader.
//
// A plan is addressed by its index in Choices: the front, then the baselines.
// A node is addressed by its index in Nodes.
//
// Names come from users. Every format passes them through Printable and then
// through its own escaping, so they stay text.
package draw
