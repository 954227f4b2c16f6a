; Makes the manual's example: a tiling, 16-bit height map of cobblestones.
;
;   (nfh-example-height 512) returns a new image of that size.

(define (nfh-example-height size)
  (script-fu-use-v3)
  (let* ((stones-per-row 6)
         (pitch (/ size stones-per-row))
         ; The stones are blurred with a margin of their neighbors, which is then cut off.
         (margin (quotient size 8))
         (padded-size (+ size margin margin))
         (image (gimp-image-new-with-precision padded-size padded-size GRAY
                                               PRECISION-U16-NON-LINEAR)))

    (define (add-layer mode opacity)
      (let ((layer (gimp-layer-new image "Height" (gimp-image-get-width image)
                                   (gimp-image-get-height image) GRAY-IMAGE opacity mode)))
        (gimp-image-insert-layer image layer 0 0)
        (gimp-drawable-fill layer FILL-FOREGROUND)
        layer))

    ; From -1 to 1, and the same for a stone and its copy beyond the border.
    (define (jitter column row salt)
      (sin (* salt (+ 1.3 (modulo column stones-per-row) (* 7.7 (modulo row stones-per-row))))))

    (define (draw-stone layer column row)
      (let* ((width (* pitch (+ 0.98 (* 0.12 (jitter column row 12.9)))))
             (height (* pitch (+ 0.94 (* 0.08 (jitter column row 78.2)))))
             (x (* pitch (+ column (* 0.5 (modulo row 2)) (* 0.06 (jitter column row 37.7)))))
             (y (* pitch (+ row (* 0.05 (jitter column row 4.1))))))
        (gimp-image-select-round-rectangle image CHANNEL-OP-REPLACE
                                           (+ x margin) (+ y margin)
                                           (* 0.86 width) (* 0.88 height)
                                           (* 0.3 width) (* 0.3 height))
        (gimp-context-set-opacity (+ 80 (* 15 (jitter column row 53.3))))
        (unless (gimp-selection-is-empty image)
          (gimp-drawable-edit-fill layer FILL-WHITE))))

    (define (add-noise scale opacity)
      (gimp-drawable-merge-new-filter (add-layer LAYER-MODE-NORMAL opacity) "gegl:noise-solid" 0
                                      LAYER-MODE-REPLACE 1.0 "x-size" scale "y-size" scale
                                      "detail" 5 "tileable" TRUE "seed" 7
                                      "width" size "height" size))

    (gimp-context-push)
    (gimp-context-set-defaults)
    (gimp-context-set-foreground "black")
    (let ((stones (add-layer LAYER-MODE-NORMAL 100)))
      (do ((row -1 (+ row 1))) ((> row stones-per-row))
        (do ((column -2 (+ column 1))) ((> column stones-per-row))
          (draw-stone stones column row)))
      (gimp-selection-none image)
      (gimp-drawable-merge-new-filter stones "gegl:gaussian-blur" 0 LAYER-MODE-REPLACE 1.0
                                      "std-dev-x" (* 0.055 pitch) "std-dev-y" (* 0.055 pitch)))
    (gimp-image-crop image size size margin margin)
    (add-noise 16.0 35)
    (gimp-image-flatten image)
    (gimp-context-pop)
    image))
