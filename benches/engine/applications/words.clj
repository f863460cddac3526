;; Persistent collections, lazy sequences and multimethods.
(defn collatz [n] (count (take-while #(not= 1 %) (iterate #(if (even? %) (quot % 2) (inc (* 3 %))) n))))
(defmulti area :shape)
(defmethod area :square [{:keys [side]}] (* side side))
(defmethod area :triangle [{:keys [side]}] (/ (* side side) 2))
(println (apply max-key collatz (range 1 2000)))
(println (reduce + (map area (for [side (range 5000) shape [:square :triangle]] {:shape shape :side side}))))
(println (take 5 (sort-by (comp - val) (into (sorted-map) (frequencies (map #(str (mod (* % %) 1009)) (range 30000)))))))
